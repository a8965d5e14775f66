# For the scripts that add vectors, whichever way they come by their program.

source [file join [file dirname [info script]] common.tcl]

# Adds two vectors of doubles, whose length is a multiple of 64, with a built program of vectors.cl.
proc add_vectors {program a b} {
    global context device
    set length [numarray::rows $a]
    set queue [opencl::createCommandQueue $context $device]
    set kernel [opencl::createKernel $program add]
    set left [opencl::createBuffer $context r double $length]
    set right [opencl::createBuffer $context r double $length]
    set result [opencl::createBuffer $context w double $length]

    $queue enqueueWriteBuffer $left $a
    $queue enqueueWriteBuffer $right $b
    $kernel setKernelArg 0 buffer $left
    $kernel setKernelArg 1 buffer $right
    $kernel setKernelArg 2 buffer $result
    $queue enqueueNDRangeKernel $kernel 1 $length 64
    set sum [$queue enqueueReadBuffer $result]

    close_handles $left $right $result $kernel $queue
    return $sum
}

# Adds 1024 pairs of doubles on the device and in VecTcl, and prints both sums of each.
proc compare_sums {program} {
    set a [numarray::constfill 0.25 1024]
    set b [numarray::linspace 0 1023 1024]
    set sum [add_vectors $program $a $b]
    ::vectcl::vexpr {expected = a + b}
    for {set i 0} {$i < 1024} {incr i} {
        puts "device [numarray::get $sum $i], VecTcl [numarray::get $expected $i]"
    }
}
