# Smooth hills of uint8, and the mask of their upper half.
set hills {
    vexpr {
        hills = saturate((gaussian(rand(n, n, type="float32"), 6) - 0.5) * 2000 + 128, "uint8")
        blobs = hills > 128
    }
}

# The check is that another conditional step changes nothing, and that no peak has grown.
row reconstruct -title {reconstruct from 40 below, $n² uint8} \
    -gpu {n 4096 peers {}} \
    -cpu {n 2048 peers skimage} \
    -setup "$hills; vexpr {marker = where(hills > 40, hills - 40, 0)}" \
    -body {vexpr {r = reconstruct(marker, hills)}} \
    -check {
        expect 0 [vexpr {sum(flat(conditional_dilate(r, hills) != r))}]
        expect [vexpr {max(flat(marker))}] [vexpr {max(flat(r))}]
    }

row watershed -title {watershed, $n² uint8} \
    -gpu {n 4096 peers {}} \
    -cpu {n 2048 peers skimage} \
    -setup "$hills; vexpr {seeds = label(hills == erode(hills, 15))}" \
    -body {vexpr {r = watershed(hills, seeds)}} \
    -check {expect 0 [vexpr {sum(flat(r == 0 || (seeds > 0 && r != seeds)))}]}

row thin -title {thin, $n² blobs} \
    -gpu {n 4096 peers {}} \
    -cpu {n 1024 peers skimage} \
    -setup $hills \
    -body {vexpr {r = thin(blobs)}} \
    -check {
        expect [vexpr {max(flat(label(blobs, 2)))}] [vexpr {max(flat(label(r, 2)))}]
        expect 1 [vexpr {sum(flat(r)) < sum(flat(blobs)) / 4}]
    }

row canny -title {canny, σ = 2, $n² uint8} \
    -gpu {n 4096 peers {}} \
    -cpu {n 2048 peers skimage} \
    -setup $hills \
    -body {vexpr {r = canny(hills, 2)}} \
    -check {
        # Away from the cut, and but for the weak edges that cross it, a corner has the same edges.
        vexpr {corner = canny(to_host(hills[:299, :299]), 2)}
        expect 0 [vexpr {mean(flat(corner[:249, :249] != r[:249, :249]))}] 0.002
    }

row bits-erode -title {packed erode 31×31, $n²} \
    -gpu {n 8192 peers {}} \
    -cpu {n 4096 peers {}} \
    -setup {vexpr {mask = rand(n, n, type="float32") > 0.001; bits = pack_bits(mask)}} \
    -body {vexpr {r = bits_erode(bits, 31)}} \
    -check {expect 1 [vexpr {bits_equal(r, pack_bits(erode(mask, 31)))}]}
