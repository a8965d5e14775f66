# Arrays of 1 GiB in host memory, which is pinned on a GPU. The first three rows give the rates of
# the link, which differ from one machine to the next.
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

row pinned-both-ways -title {upload and download at once, of the same} \
    -gpu {n 2^15 peers {}} \
    -setup [string cat $on_host {
        set context [pinion::context]
        set device [[pinion::queue] info device]
        lassign [lmap _ {1 2} {opencl::createCommandQueue $context $device}] up down
        lassign [lmap _ {1 2} {opencl::createBuffer $context rw float [pinion::size $a]}] in out
        $up enqueueWriteBuffer $out $a
    }] \
    -body {
        $up enqueueWriteBuffer $in $a -blocking 0
        $up flush
        set r [$down enqueueReadBuffer $out]
        $up finish
    } \
    -check {
        expect [sample $a] [sample $r]
        expect [sample $a] [sample [$down enqueueReadBuffer $in]]
    } \
    -cleanup {
        foreach handle [list $in $out $up $down] {
            $handle close
        }
    }

row tiled-sums -title {tiled row sums, $n x 8192, from the host} \
    -gpu {n 2^15 peers {}} \
    -setup $on_host \
    -body {set r [pinion::tiled {apply {slab {pinion::sum $slab 1}}} $a -progress {}]} \
    -check {expect [sample [pinion::sum $a 1]] [sample $r] 1e-5}

row tiled-gaussian -title {tiled Gaussian, $n x 8192, host to host} \
    -gpu {n 2^15} \
    -cpu {n 2^11 peers scipy} \
    -setup $on_host \
    -body {
        set r [pinion::tiled {apply {slab {pinion::gaussian $slab 3}}} $a -halo 12 -progress {}]
    } \
    -check {expect [sample [pinion::gaussian $a 3]] [sample $r] 1e-6}
