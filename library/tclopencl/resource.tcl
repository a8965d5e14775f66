# What the classes have in common: shared handles, and the checks of arguments.

namespace eval ::TclOpenCL {
    # The number of holders of each handle of the opencl package.
    variable Holders

    # Gives a value that can be compared or quoted without making a large array's text.
    interp alias {} ::TclOpenCL::Word {} ::pinion::internal::word
}

proc ::TclOpenCL::Retain {handle} {
    variable Holders
    incr Holders($handle)
}

proc ::TclOpenCL::Release {handle} {
    variable Holders
    if {[incr Holders($handle) -1] == 0} {
        unset Holders($handle)
        # A script may have closed it, by way of `ptr`.
        if {[namespace which ::$handle] ne ""} {
            ::$handle close
        }
    }
}

# An object stands for one handle and holds every other that it needs, so that objects can be
# destroyed in any order. A subclass sets `Handle`.
oo::class create ::TclOpenCL::Resource {
    variable Handle Held

    constructor {} {
        namespace path [list {*}[namespace path] ::TclOpenCL]
        set Held {}
    }

    destructor {
        # A constructor that was given the wrong number of arguments has not run.
        if {[info exists Held]} {
            foreach handle $Held {
                ::TclOpenCL::Release $handle
            }
        }
    }

    method <cloned> {original} {
        next $original
        namespace path [list {*}[namespace path] ::TclOpenCL]
        foreach handle $Held {
            Retain $handle
        }
    }

    method ptr {} {
        return $Handle
    }

    method Hold {handle} {
        # Releasing any other word would run it as a command.
        set handle [Word $handle]
        if {![string match cl-* $handle]} {
            throw {PINION VALUE HANDLE} "expected a handle but got \"[string range $handle 0 99]\""
        }
        Retain $handle
        lappend Held $handle
        return $handle
    }

    method Drop {handle} {
        set place [lsearch -exact $Held $handle]
        set Held [lreplace $Held $place $place]
        Release $handle
    }
}

# The full name of an object of one of the classes, or nothing if the word is not one.
proc ::TclOpenCL::Find {class word} {
    set object [uplevel #0 [list namespace which -command [Word $word]]]
    if {[info object isa object $object] && [info object isa typeof $object ::TclOpenCL::$class]} {
        return $object
    }
}

proc ::TclOpenCL::HandleOf {class word} {
    set object [Find $class $word]
    if {$object eq ""} {
        throw {PINION VALUE HANDLE} "expected a $class but got \"[string range [Word $word] 0 99]\""
    }
    $object ptr
}

# Whether a value is numbers. Ask this first: to treat a large array as a word would make its text.
proc ::TclOpenCL::IsArray {value} {
    expr {![catch {pinion::size $value}]}
}

# The dict of defaults, changed by `-option value` pairs.
proc ::TclOpenCL::Options {defaults words} {
    set names [dict keys $defaults]
    set failure {-errorcode {PINION USAGE}}
    set words [lmap word $words {Word $word}]
    foreach {word value} $words {
        dict set defaults [tcl::prefix match -error $failure $names $word] $value
    }
    if {[llength $words] % 2 != 0} {
        throw {PINION USAGE} "value for \"[lindex $words end]\" missing"
    }
    return $defaults
}

proc ::TclOpenCL::Flag {options name} {
    set value [dict get $options $name]
    if {![string is boolean -strict $value]} {
        throw {PINION VALUE BOOLEAN} "expected a boolean for $name but got \"$value\""
    }
    string is true $value
}
