# Scenarios for the opencl package.

set handles {
    set context [pinion::context]
    set device [lindex [$context info devices] 0]
    set platform [$device info platform]
    set queue [opencl::createCommandQueue $context $device]
}

set source {
    kernel void scale(global int *x, int factor) {x[get_global_id(0)] *= factor;}
    kernel void idle() {}
}
set program "$handles\n[list set source $source]"
set kernel [string cat $program {
    set program [opencl::createProgramWithSource $context $source]
    $program build
    set scale [opencl::createKernel $program scale]
}]

scenario handles-of-arrays -steps {
    {pinion::queue} cl-cqueue*
    {pinion::context} cl-context*
}

scenario contexts -constraints sturdyDriver -setup $handles -steps {
    {$platform info version} {OpenCL *}
    {opencl::getDeviceID $platform all} {[1-9]*}
    {expr {[$device info max_compute_units] > 0}} 1
    {set own [opencl::createContext $device $platform -onerror list]} cl-context*
    {$own info num_devices} 1
    {$own info gl} 0
    {opencl::createContextFromType $platform default} cl-context*
    {set queue [opencl::createCommandQueue $own $device -profiling 1]} cl-cqueue*
    {dict get [$queue info] properties} profiling_enable
    {$queue flush} {}
    {$queue finish} {}
    {$own close} 0
}

scenario sub-devices -constraints pocl -setup $handles -steps {
    {set part [opencl::createSubDevices $device by_counts 1]} cl-device*
    {$part info max_compute_units} 1
    {$part close} 0
}

scenario buffers -setup $handles -steps {
    {set a [opencl::createBuffer $context rw int 4 -hostptr use]} cl-buffer*
    {set b [opencl::createBufferFromArray $context rw {1 2 3 4} -type int]} cl-buffer*
    {$queue enqueueFillBuffer $a 7} {}
    {$queue enqueueCopyBuffer $b $a -from 2 -length 2} {}
    {$queue enqueueReadBuffer $a} {3 4 7 7}
    {$queue enqueueWriteBuffer $b {5 6} -offset 1 -blocking 0} {}
    {set part [opencl::createSubBuffer $b rw 0 2]} cl-buffer*
    {$queue enqueueReadBuffer $part} {1 5}
    {$queue enqueueWriteBufferRect $a {2 2} {1 0} {1 2} {8 9}} {}
    {$queue enqueueCopyBufferRect $a {2 2} {1 0} $b {2 2} {0 0} {1 2}} {}
    {$queue enqueueMigrateMemObjects $b} {}
    {$queue enqueueReadBufferRect $b {2 2} {0 0} {2 2}} {{8 5} {9 4}}
    {$b info map_count} 0
}

scenario mappings -setup [string cat $handles {
    set a [opencl::createBufferFromArray $context rw {1 2 3 4} -type int -hostptr alloc]
}] -steps {
    {set mapping [$queue enqueueMapBuffer $a rw]} cl-mapping*
    {$mapping write {5 6} -offset 2} {}
    {$queue enqueueUnmapMemObject $mapping} {}
    {set mapped [$queue enqueueMapBuffer $a r -event 1]} cl-event*
    {set mapping [$mapped result]} cl-mapping*
    {$mapping read} {1 2 5 6}
    {$queue enqueueUnmapMemObject $mapping -event 1} cl-event*
    {set mapping [$queue enqueueMapBuffer $a r]} cl-mapping*
    {$mapping close} 0
}

scenario images -setup [string cat $handles {
    set buffer [opencl::createBuffer $context rw uchar 8]
}] -steps {
    {opencl::getSupportedImageFormats $context rw image2d} *rgba*
    {set a [opencl::createImage $context rw rgba image2d 2 1]} cl-image*
    {set b [opencl::createImage $context rw rgba image2d 2 1]} cl-image*
    {$a info element_size} 4
    {$queue enqueueWriteImage $a abcdefgh} {}
    {$queue enqueueFillImage $a {65 66 67 68} -region {1 1}} {}
    {$queue enqueueCopyImage $a $b} {}
    {$queue enqueueCopyImageToBuffer $b $buffer} {}
    {$queue enqueueCopyBufferToImage $buffer $a -origin {1 0}} {}
    {$queue enqueueReadImage $a} ABCDABCD
    {set mapping [$queue enqueueMapImage $b r]} cl-mapping*
    {$mapping read} ABCDefgh
    {set sampler [opencl::createSampler $context -filter linear]} cl-sampler*
    {$sampler info filter_mode} linear
}

scenario shared-memory -constraints pocl -drivers thrifty -setup $kernel -steps {
    {set a [opencl::createSVMBuffer $context rw int 4]} cl-buffer*
    {$queue enqueueFillBuffer $a 7} {}
    {$queue enqueueWriteBuffer $a {1 2} -offset 0} {}
    {$scale setSVMPointers $a} {}
    {$queue enqueueKernel $scale 4 $a 2} {}
    {$queue enqueueReadBuffer $a} {2 4 14 14}
    {set mapping [$queue enqueueMapBuffer $a r]} cl-mapping*
    {$mapping read} {2 4 14 14}
    {$mapping close} 0
}

scenario events -constraints sturdyDriver -setup [string cat $handles {
    set queue [opencl::createCommandQueue $context $device -profiling 1]
    set a [opencl::createBuffer $context rw int 2]
}] -steps {
    {set gate [opencl::createUserEvent $context]} cl-event*
    {set written [$queue enqueueWriteBuffer $a {1 2} -wait $gate -event 1]} cl-event*
    {$queue enqueueBarrier} {}
    {set read [$queue enqueueReadBuffer $a -event 1]} cl-event*
    {expr {[$read status] in {queued submitted}}} 1
    {$read onComplete {lappend ::endings}} {}
    {$gate setStatus complete} {}
    {opencl::await $read} {1 2}
    {opencl::waitForEvents [list $written $read]} {}
    {$read info command_type} read_buffer
    {expr {[$read profilingInfo end] > 0}} 1
    {set gate [opencl::createUserEvent $context]} cl-event*
    {$queue enqueueMarker -wait $gate} {}
    {$gate close} 0
    {$queue finish} {}
}

scenario kernels -drivers thrifty -setup [string cat $program {
    set x [opencl::createBufferFromArray $context rw {1 2 3 4} -type int -hostptr alloc]
}] -steps {
    {set program [opencl::createProgramWithSource $context $source]} cl-program*
    {$program build} {}
    {$program buildInfo $device status} success
    {set scale [dict get [opencl::createKernelsInProgram $program] scale]} cl-kernel*
    {$scale info num_args} 2
    {$scale argInfo 1 name} factor
    {expr {[$scale workGroupInfo $device work_group_size] > 0}} 1
    {$queue enqueueKernel $scale 4 $x 2} {}
    {$scale setKernelArg 1 int 3} {}
    {set ran [$queue enqueueNDRangeKernel $scale 1 4 {} -event 1]} cl-event*
    {$queue enqueueReadBuffer $x} {6 12 18 24}
}

scenario kernels-on-arrays -drivers thrifty -setup [string cat $kernel {
    on_host {x = int32({1 2 3 4})}
}] -steps {
    {$queue enqueueKernel $scale 4 x 2} {}
    {set own [pinion::queue]} cl-cqueue*
    {$own enqueueKernel $scale 4 x 3} {}
    {set a [opencl::createBufferFromArray $context rw $x]} cl-buffer*
    {$queue enqueueKernel $scale 4 $a 2} {}
    {set y [$queue enqueueReadBuffer $a -as resident]; shape $y} 4
    {tolist $x} {6 12 18 24}
    {tolist $y} {12 24 36 48}
}

scenario binaries -drivers thrifty -setup $kernel -steps {
    {set binary [$program info binaries]; string range $binary 0 5} PINION
    {set loaded [opencl::createProgramWithBinary $context $device $binary]} cl-program*
    {$loaded build} {}
    {set twin [opencl::createKernel $loaded scale]} cl-kernel*
    {$twin argInfo 0 type_name} {int\*}
}

scenario linking -constraints sturdyDriver -setup $program -steps {
    {set part [opencl::createProgramWithSource $context $source]} cl-program*
    {$part compile} {}
    {set whole [opencl::linkProgram $context $part]} cl-program*
    {$whole info num_kernels} 2
}

scenario rare-features -constraints pocl -drivers {gifted thrifty} -setup $kernel -steps {
    {$device timers} {device 1 host 2}
    {$scale subGroupInfo $device 4 max_num_sub_groups} 2
    {$scale clone} cl-kernel*
    {set portable [opencl::createProgramWithIL $context $source]} cl-program*
    {$portable setSpecializationConstant 0 int 1} {}
    {set built_in [opencl::createProgramWithBuiltInKernels $context $device idle]} cl-program*
    {$built_in info kernel_names} idle
}

scenario cached-program -drivers thrifty -setup [string cat $program {
    set program [opencl::createProgramWithSource $context $source]
    set again [opencl::createProgramWithSource $context $source]
    file delete -force cache
    pinion::configure -cachedir cache
}] -steps {
    {$program build} {}
    {$again build} {}
    {set scale [opencl::createKernel $again scale]} cl-kernel*
    {$scale argInfo 1 name} factor
}
