# Rings of radius 20 on a grid of 64 pixels, each with a straight line above it.
set rings {
    vexpr {
        y = grid(list(n, n), 0) % 64
        x = grid(list(n, n), 1) % 64
        edges = round(hypot(y - 32, x - 32)) == 20 || y == 0
    }
}

row line-votes -title {Hough lines, 180 angles, $n²} \
    -gpu {n 4096} \
    -cpu {n 1024 peers skimage} \
    -setup $rings \
    -body {vexpr {r = line_votes(edges)}} \
    -check {
        expect $n [vexpr {max(flat(r))}]
        expect [vexpr {180 * sum(flat(edges))}] [vexpr {sum(flat(r))}]
    }

row circle-votes -title {Hough circles, 16 radii, $n²} \
    -gpu {n 2048} \
    -cpu {n 512 peers skimage} \
    -setup $rings \
    -body {vexpr {r = circle_votes(edges, arange(12, 28))}} \
    -check {expect 1 [vexpr {r[8, 96, 96]}]}

# The expected figures are scikit-image's.
row measure-shapes -title {perimeter, solidity and Feret, $n² of disks} \
    -gpu {n 4096 peers {}} \
    -cpu {n 1024 peers skimage} \
    -setup "$rings; vexpr {disks = label(hypot(y - 32, x - 32) <= 20)}" \
    -body {set r [pinion::measure $disks -extra {perimeter solidity feret_max}]} \
    -check {
        expect 41.4367 [vexpr {mean(r["feret_max"])}] 1e-4
        expect 131.88 [vexpr {mean(r["perimeter"])}] 1e-3
    }

row find-shift -title {find_shift, $n² float32} \
    -gpu {n 2048 peers {}} \
    -cpu {n 1024 peers skimage} \
    -setup {vexpr {a = rand(n, n, type="float32"); b = roll(a, 7, 1) + roll(a, 8, 1)}} \
    -body {vexpr {r = find_shift(b, a)}} \
    -check {expect 7.5 [vexpr {r[1]}] 1e-3}
