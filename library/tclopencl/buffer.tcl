# Buffers, and the way back from a buffer's elements to an array.

# The word of the opencl package for a value of -mode or -access.
proc ::TclOpenCL::Permission {options name choices} {
    set word [dict get $options $name]
    foreach {pattern permission} {r*w* rw  r* r  w* w  no* none} {
        if {[string match -nocase $pattern $word] && $permission in $choices} {
            return $permission
        }
    }
    throw {PINION VALUE CHOICE} "bad $name \"$word\": must be one of [join $choices {, }]"
}

# Reads a buffer that was filled from an array of this type and shape. The elements keep the
# buffer's precision.
proc ::TclOpenCL::ReadAs {queue buffer type shape} {
    set elements [$queue enqueueReadBuffer $buffer]
    if {[string match complex* $type]} {
        set elements [pinion::vexpr {complex(elements[:, 0], elements[:, 1])}]
    } elseif {$type eq "bool"} {
        set elements [pinion::bool $elements]
    }
    # With the real VecTcl, these two types are read as its arrays, and should stay so.
    if {[pinion::dtype $elements] in {int64 float64}} {
        return [numarray reshape $elements {*}$shape]
    }
    pinion::reshape $elements {*}$shape
}

oo::class create ::TclOpenCL::Buffer {
    superclass ::TclOpenCL::Resource
    variable Handle Type Shape

    constructor {context array args} {
        next
        set options [Options {-mode rw -copy yes -access rw} $args]
        # The value is only checked: a Tcl value cannot change, so a buffer is always a copy.
        Flag $options -copy
        set Handle [my Hold [opencl::createBufferFromArray [HandleOf Context $context] \
            [Permission $options -mode {r w rw}] $array \
            -hostaccess [Permission $options -access {r w rw none}]]]
        set Type [pinion::dtype $array]
        set Shape [pinion::shape $array]
    }

    method copyTo {queue varName} {
        upvar 1 $varName array
        set array [my Read [HandleOf CommandQueue $queue]]
        return
    }

    method Read {queue} {
        # On a queue that is out of order, a read would not wait for earlier launches.
        $queue enqueueBarrier
        ReadAs $queue $Handle $Type $Shape
    }
}
