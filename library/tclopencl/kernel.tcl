# Kernels, their arguments and their events.

namespace eval ::TclOpenCL {
    # The type word for each TYPE in an argument TYPE(number). `int` would pass its bits unchanged.
    variable Casts {
        int int32  uint uint  unsigned uint  long long  ulong ulong
        float float  single float  double double
    }
}

oo::class create ::TclOpenCL::Event {
    superclass ::TclOpenCL::Resource
    variable Handle

    constructor {handle} {
        next
        set Handle [my Hold $handle]
    }

    method wait {} {$Handle wait}
    method status {} {$Handle status}
    method onComplete {prefix} {$Handle onComplete $prefix}
}

oo::class create ::TclOpenCL::Kernel {
    superclass ::TclOpenCL::Resource

    # Parameters has the `argInfo` of each. LastEvent is that of the latest `runBlocking`.
    variable Handle Context Parameters LastEvent

    constructor {context program name} {
        next
        set Context [my Hold $context]
        set Handle [my Hold [opencl::createKernel $program $name]]
        set Parameters {}
        for {set index 0} {$index < [$Handle info num_args]} {incr index} {
            lappend Parameters [$Handle argInfo $index]
        }
    }

    method name {} {$Handle info function_name}
    method numArgs {} {llength $Parameters}
    method attributes {} {$Handle info attributes}

    method argType {index} {
        lindex [lmap parameter [lrange $Parameters $index $index] {
            dict get $parameter type_name
        }] 0
    }

    method setArgs {arguments} {
        my CheckCount [llength $arguments]
        set index -1
        foreach value $arguments {
            if {[my IsUpload [incr index] $value]} {
                # The kernel keeps the buffer.
                [my Upload $index $value] close
            } else {
                my SetArgument $index $value
            }
        }
        self
    }

    method run {queue dims offset global local args} {
        Event new [my Launch $queue $dims $offset $global $local $args]
    }

    method runBlocking {queue dims offset global local args} {
        set event [my Launch $queue $dims $offset $global $local $args]
        # Nobody releases a token, so only the latest is kept.
        if {[info exists LastEvent]} {
            my Drop $LastEvent
        }
        set LastEvent [my Hold $event]
        $event wait
        return $event
    }

    method Launch {queue dims offset global local arguments} {
        set queue [HandleOf CommandQueue $queue]
        if {[llength $arguments] > 0} {
            my setArgs $arguments
        }
        set options [expr {[llength $offset] > 0 ? [list -offset $offset] : ""}]
        try {
            $queue enqueueNDRangeKernel $Handle $dims $global $local {*}$options -event 1
        } trap {OPENCL INVALID_KERNEL_ARGS} {message failure} {
            my CheckCount [llength $arguments]
            return -options $failure $message
        }
    }

    # Runs over the elements of the first array, and gives the arrays that the kernel may change.
    method Call {queue arguments} {
        my CheckCount [llength $arguments]
        set uploads {}
        set lengths {}
        set readers {}
        try {
            set index -1
            foreach value $arguments {
                if {[my IsUpload [incr index] $value]} {
                    lappend uploads [set buffer [my Upload $index $value]]
                    lassign [my PlanRead $queue $buffer $value] length reader
                } else {
                    my SetArgument $index $value
                    if {![my IsPointer $index] || [set buffer [Find Buffer $value]] eq ""} {
                        continue
                    }
                    set length [[$buffer ptr] info length]
                    set reader [list [info object namespace $buffer]::my Read $queue]
                }
                lappend lengths $length
                if {![my IsConst $index]} {
                    lappend readers $reader
                }
            }
            if {[llength $lengths] == 0} {
                throw {PINION USAGE} "OpenCL kernel '[my name]' was given no array to run over"
            }
            $queue enqueueNDRangeKernel $Handle 1 [lindex $lengths 0] {}
            $queue finish
            lmap reader $readers {{*}$reader}
        } finally {
            foreach buffer $uploads {
                $buffer close
            }
        }
    }

    # The length of an upload, and a command that gives its contents in the shape of the value.
    method PlanRead {queue buffer value} {
        if {![IsArray $value]} {
            return [list [$buffer info length] [list $queue enqueueReadBuffer $buffer]]
        }
        if {[pinion::size $value] == 0} {
            return [list 0 [list pinion::copy $value]]
        }
        # A kernel may put any number where a boolean was.
        set type [string map {bool uint8} [pinion::dtype $value]]
        list [$buffer info length] [list ReadAs $queue $buffer $type [pinion::shape $value]]
    }

    method CheckCount {count} {
        if {$count != [my numArgs]} {
            throw {PINION USAGE} \
                "OpenCL kernel '[my name]' expects [my numArgs] arguments but got $count"
        }
    }

    method Declared {index key} {
        dict get [lindex $Parameters $index] $key
    }

    method ElementType {index} {
        string trimright [my Declared $index type_name] *
    }

    method IsPointer {index} {
        expr {[my Declared $index address_qualifier] in {global constant} &&
            [string match {*\*} [my Declared $index type_name]]}
    }

    method IsConst {index} {
        expr {[my Declared $index address_qualifier] eq "constant" ||
            "const" in [my Declared $index type_qualifier]}
    }

    # Whether an argument is the data for a pointer: numbers, or the dicts of a struct.
    method IsUpload {index value} {
        expr {[my IsPointer $index] &&
            ([IsArray $value] || ([my IsStruct $index] && [my IsNested $value]))}
    }

    # Whether the value's text has, or would have, an inner list. A large array stands in as "<...>".
    method IsNested {value} {
        string match "*\[\{<\]*" [Word $value]
    }

    method IsStruct {index} {
        expr {![catch {opencl::typeInfo [my ElementType $index]} type] &&
            [dict size [dict get $type offsets]] > 0}
    }

    # Sets an argument to a new buffer of the declared type, and gives its handle.
    method Upload {index value} {
        set type [my ElementType $index]
        try {
            if {[IsArray $value] && [pinion::size $value] == 0} {
                # OpenCL has no empty buffer.
                set buffer [opencl::createBuffer $Context rw $type 1]
            } else {
                set buffer [opencl::createBufferFromArray $Context rw $value -type $type]
            }
        } trap {PINION VALUE} {message failure} {
            throw [dict get $failure -errorcode] "$message, for [my Describe $index]"
        }
        $Handle setKernelArg $index buffer $buffer
        return $buffer
    }

    method SetArgument {index value} {
        namespace upvar ::TclOpenCL Casts casts
        set word [Word $value]
        if {[IsArray $value]} {
            $Handle setKernelArg $index [my TypeOfBare $index $value] $value
        } elseif {[string equal -nocase $word null]} {
            $Handle setKernelArg $index buffer null
        } elseif {[regexp {^(\w+)\((.*)\)$} $word -> cast number] &&
            [dict exists $casts [string tolower $cast]]} {
            $Handle setKernelArg $index [dict get $casts [string tolower $cast]] $number
        } elseif {[set buffer [Find Buffer $value]] ne ""} {
            $Handle setKernelArg $index buffer [$buffer ptr]
        } elseif {[my IsPointer $index]} {
            throw {PINION VALUE HANDLE} "expected a Buffer, an array or null but got\
                \"[string range $word 0 99]\", for [my Describe $index]"
        } else {
            $Handle setKernelArg $index auto $value
        }
    }

    # A driver does not say what a typedef means, so a number for one is `int` or `float`.
    method TypeOfBare {index value} {
        if {[my Declared $index address_qualifier] ne "private" ||
            ![catch {opencl::typeInfo [my ElementType $index]}]} {
            return auto
        }
        expr {[string match float* [pinion::dtype $value]] ? "float" : "int32"}
    }

    method Describe {index} {
        return "argument $index ([my argType $index] [my Declared $index name]) of [my name]"
    }
}
