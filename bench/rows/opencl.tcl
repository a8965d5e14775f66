# 2^25 doubles are 256 MiB.
set filled_buffer {
    set queue [pinion::queue]
    set buffer [opencl::createBuffer [pinion::context] rw double $n]
    vexpr {a = to_host(rand(n))}
    $queue enqueueWriteBuffer $buffer $a
}

row upload -title {upload, $n float64} \
    -gpu {n 2^25} \
    -cpu {n 2^25 peers {}} \
    -setup [string cat $filled_buffer {vexpr {a = to_host(rand(n))}}] \
    -body {$queue enqueueWriteBuffer $buffer $a} \
    -check {expect [sample $a] [sample [$queue enqueueReadBuffer $buffer]]} \
    -cleanup {$buffer close}

row download -title {download, $n float64} \
    -gpu {n 2^25} \
    -cpu {n 2^25 peers {}} \
    -setup $filled_buffer \
    -body {set r [$queue enqueueReadBuffer $buffer]} \
    -check {expect [sample $a] [sample $r]} \
    -cleanup {$buffer close}

row launch -title {setKernelArg and a launch} -operations 1000 \
    -gpu {peers {}} \
    -cpu {peers {}} \
    -setup {
        set queue [pinion::queue]
        set program [opencl::createProgramWithSource [pinion::context] {
            kernel void add(global long* totals, int amount) {
                totals[get_global_id(0)] += amount;
            }
        }]
        $program build
        set kernel [opencl::createKernel $program add]
        set buffer [opencl::createBuffer [pinion::context] rw long 64]
        $queue enqueueWriteBuffer $buffer [lrepeat 64 0]
        $kernel setKernelArg 0 buffer $buffer
        set runs 0
    } \
    -body {
        for {set i 1} {$i <= 1000} {incr i} {
            $kernel setKernelArg 1 int $i
            $queue enqueueNDRangeKernel $kernel 1 64 64
        }
        incr runs
    } \
    -check {expect [lrepeat 64 [expr {$runs * 500500}]] [$queue enqueueReadBuffer $buffer]} \
    -cleanup {
        foreach handle [list $kernel $program $buffer] {
            $handle close
        }
    }
