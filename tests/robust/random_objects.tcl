# Commands that load a package for random calls, and that make an object of each of its kinds.
# The kernels touch no memory, so that any arguments and any range are safe.

set idle {kernel void idle(global int *x, int n) {}}

proc load_core {} {
    package require TclOpenCL
    random::learn_commands ::pinion ::opencl ::vectcl ::numarray ::TclOpenCL
    random::learn_ensemble numarray
    opencl::defineStruct Odd {char tag float3 at}
    return {furnish_handles furnish_classes}
}

proc furnish_handles {} {
    set context [pinion::context]
    set device [lindex [$context info devices] 0]
    set queue [opencl::createCommandQueue $context $device -profiling 1]
    set program [opencl::createProgramWithSource $context $::idle]
    $program build
    set kernel [opencl::createKernel $program idle]
    $kernel setKernelArgs null 0
    set mapped [opencl::createBufferFromArray $context rw {1 2 3 4} -type int]
    list [$device info platform] $device $context $queue $program $kernel \
        [opencl::createBufferFromArray $context rw {1 2 3 4} -type int] \
        [opencl::createImage $context rw rgba image2d 2 2] [opencl::createSampler $context] \
        [$queue enqueueMapBuffer $mapped rw] $mapped [$queue enqueueMarker -event 1]
}

proc furnish_classes {} {
    set platform [TclOpenCL::platforms 0]
    set device [$platform devices all 0]
    set context [TclOpenCL::Context new $platform $device]
    set queue [TclOpenCL::CommandQueue new $context $device]
    set program [[TclOpenCL::Program new $context $::idle] buildForDevices $device]
    set buffer [TclOpenCL::Buffer new $context {1 2 3 4}]
    list $platform $device $context $queue $program $buffer [$program idle] \
        [$program idle run $queue 1 {} 1 1 $buffer 0]
}

proc load_tk {} {
    package require pinion::tk
    wm withdraw .
    random::learn_commands ::pinion ::pinion::tk
    return furnish_tk
}

proc furnish_tk {} {
    image create photo picture -width 2 -height 2
    pinion::show {{1 2} {3 4}}
}

proc load_gl {application} {
    package require pinion::gl
    load $application Application
    app::use 1
    random::learn_commands ::pinion::gl
    return furnish_gl
}

proc furnish_gl {} {
    list [pinion::gl::texture2d] [pinion::gl::buffer]
}

proc load_mpi {} {
    package require pinion::mpi
    random::learn_commands ::pinion::mpi
}
