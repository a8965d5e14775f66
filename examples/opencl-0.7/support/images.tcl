# For the scripts that work on images. An image is a dict of width, height, channels and data,
# which holds one byte for each channel of each pixel, row by row.

source [file join [file dirname [info script]] common.tcl]

# Only `read_png` and `write_png` use this package.
package require pinion

proc read_png {path} {
    set pixels [pinion::imread $path]
    lassign [concat [pinion::shape $pixels] 1 1] height width channels
    dict create width $width height $height channels $channels data [pinion::tobytes $pixels]
}

proc write_png {path image} {
    dict with image {
        pinion::imwrite $path [pinion::frombytes $data uint8 $height $width $channels]
    }
}

# An RGBA image that grows redder to the right, greener downwards, and fades along the diagonal.
proc colour_chart {} {
    for {set y 0} {$y < 64} {incr y} {
        for {set x 0} {$x < 128} {incr x} {
            lappend samples [expr {2 * $x}] [expr {4 * $y}] 160 [expr {255 - $x - $y}]
        }
    }
    dict create width 128 height 64 channels 4 data [binary format c* $samples]
}

# Runs a kernel of images.cl on each pixel, and gives the new image.
proc filter_image {name image format output_flags} {
    global context device
    dict with image {}
    if {![$device info image_support]} {
        error "[$device info name] has no images"
    }
    if {$width > [$device info image2d_max_width] || $height > [$device info image2d_max_height]} {
        error "an image of $width by $height pixels is too large for [$device info name]"
    }

    set queue [opencl::createCommandQueue $context $device]
    set program [build_program images.cl]
    set kernel [opencl::createKernel $program $name]
    set input [opencl::createImage $context r $format image2d $width $height]
    set output [opencl::createImage $context $output_flags $format image2d $width $height]

    $queue enqueueWriteImage $input $data
    $kernel setKernelArg 0 image $input
    $kernel setKernelArg 1 image $output
    $queue enqueueNDRangeKernel $kernel 2 [list $width $height] {1 1}
    dict set image data [$queue enqueueReadImage $output]

    close_handles $input $output $kernel $program $queue
    return $image
}

# Converts the bytes of a binary PPM, of 8 bits and without comments, to an opaque RGBA image.
proc image_from_ppm {ppm} {
    if {![regexp {^P6\s+(\d+)\s+(\d+)\s+255\s} $ppm header width height]} {
        error "expected a binary PPM of 8 bits, without comments"
    }
    binary scan $ppm "x[string length $header] c*" samples
    foreach {red green blue} $samples {
        append data [binary format cccc $red $green $blue 255]
    }
    dict create width $width height $height channels 4 data $data
}

# Converts an RGBA image to the bytes of a binary PPM, which has no alpha.
proc ppm_from_image {image} {
    dict with image {}
    set ppm "P6\n$width $height\n255\n"
    binary scan $data c* samples
    foreach {red green blue alpha} $samples {
        append ppm [binary format ccc $red $green $blue]
    }
    return $ppm
}
