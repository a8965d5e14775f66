# Arrays of 1 GiB in host memory, which is pinned on a GPU. The first two rows give the rates that
# streaming is measured against; its target is 70% of the slower one.
set on_host {vexpr {a = to_host(rand(n, 8192, type="float32"))}}

row pinned-upload -title {upload of $n x 8192 float32} \
    -gpu {n 2^15 peers {}} \
    -setup $on_host \
    -body {vexpr {r = to_device(a)}} \
    -check {expect [sample $a] [sample $r]}

row pinned-download -title {download of $n x 8192 float32} \
    -gpu {n 2^15 peers {}} \
    -setup {vexpr {a = rand(n, 8192, type="float32")}} \
    -body {vexpr {r = to_host(a)}} \
    -check {expect [sample $a] [sample $r]}

row tiled-gaussian -title {tiled Gaussian, $n x 8192, host to host} \
    -gpu {n 2^15 target 37} \
    -cpu {n 2^11 peers scipy} \
    -setup $on_host \
    -body {set r [pinion::tiled {apply {slab {pinion::gaussian $slab 3}}} $a -halo 12 -progress {}]} \
    -check {expect [sample [pinion::gaussian $a 3]] [sample $r] 1e-6}
