# Programs, and classes of programs that a script defines.

oo::class create ::TclOpenCL::Program {
    superclass ::TclOpenCL::Resource

    # Direct calls run on the device Target. Queues has a queue for each device that has had one.
    variable Handle Context Source Target Queues

    constructor {context source} {
        next
        set Context [my Hold [HandleOf Context $context]]
        set Handle [my Hold [opencl::createProgramWithSource $Context $source]]
        set Source $source
        set Target [lindex [$Context info devices] 0]
        set Queues {}
    }

    method source {} {return $Source}
    method kernelNames {} {$Handle info kernel_names}

    method buildForDevices {deviceList args} {
        set devices [lmap device $deviceList {HandleOf Device $device}]
        my Build -devices $devices {*}$args
        set Target [lindex $devices 0]
        self
    }

    # Since `kernel` is a keyword of OpenCL C, this reaches even a kernel named like a method.
    method kernel {name args} {
        set name [Word $name]
        if {$name ni [my kernelNames]} {
            throw {PINION USAGE} "unknown method or kernel \"$name\": must be one of\
                [join [concat [info object methods [self] -all] [my kernelNames]] {, }]"
        }
        # In this object's namespace, the kernel is destroyed with it.
        set kernel [namespace current]::kernels::$name
        if {![info object isa object $kernel]} {
            Kernel create $kernel $Context $Handle $name
        }
        if {[llength $args] == 0} {
            return $kernel
        }
        set first [lindex $args 0]
        if {![IsArray $first] && [Word $first] in [info object methods $kernel -all]} {
            return [$kernel {*}$args]
        }
        [info object namespace $kernel]::my Call [my DirectQueue] $args
    }

    method unknown {args} {
        if {[llength $args] == 0} {
            throw {PINION USAGE} "wrong # args: should be \"[self] method ?arg ...?\""
        }
        # After an error, tailcall would put the text of every argument in errorInfo.
        my kernel {*}$args
    }
    unexport unknown

    method Build {args} {
        # OpenCL refuses to build a program that has kernels.
        foreach kernel [info commands [namespace current]::kernels::*] {
            $kernel destroy
        }
        try {
            $Handle build {*}$args
        } on error {message failure} {
            throw [dict get $failure -errorcode] "Could not build OpenCL program: $message"
        }
    }

    method DirectQueue {} {
        if {![dict exists $Queues $Target]} {
            dict set Queues $Target [my Hold [opencl::createCommandQueue $Context $Target]]
        }
        dict get $Queues $Target
    }
}

# The body of `program` runs in this namespace.
namespace eval ::TclOpenCL::definition {
    namespace export kernel

    # The source of the program that is being defined.
    variable Source ""

    proc kernel {name args} {
        variable Source
        if {[llength $args] < 2} {
            throw {PINION USAGE} {wrong # args: should be "kernel name ?-ret type? params code"}
        }
        if {![regexp {^[A-Za-z_][A-Za-z0-9_]*$} $name]} {
            throw {PINION SYNTAX} "bad name \"$name\": must be an identifier of OpenCL C"
        }
        set type [dict get [::TclOpenCL::Options {-ret void} [lrange $args 0 end-2]] -ret]
        lassign [lrange $args end-1 end] params code
        set prefix [expr {$type eq "void" ? "kernel void" : $type}]
        # The line ends close any comment at the end of the parameters or the code.
        append Source "$prefix ${name}($params\n) {$code\n}\n"
        return
    }

    namespace eval cl {
        namespace import ::TclOpenCL::definition::kernel
    }
}

proc ::TclOpenCL::program {name body} {
    if {![info complete $body]} {
        throw {PINION USAGE} "the definition of \"$name\" has an unclosed brace, bracket or quote"
    }
    namespace upvar ::TclOpenCL::definition Source collected
    set outer $collected
    set collected ""
    try {
        apply [list {} $body ::TclOpenCL::definition]
        set source $collected
    } finally {
        set collected $outer
    }

    set class [uplevel 1 [list ::oo::class create $name {superclass ::TclOpenCL::Program}]]
    oo::define $class constructor {context args} [format {
        next $context %s
        my Build {*}$args
    } [list $source]]
    return $class
}
