# What must hold for any input to Pinion's readers of text, for the fuzzer and for mutations.test.
#
# Each check takes bytes, and gives "read" or "refused". It fails if they are mishandled.

namespace eval ::check {}

# The parser alone: a script that ran could call any Tcl command.
proc ::check::vexpr {bytes} {
    set script [Text $bytes]
    try {
        pinion::vproc ::check::Parsed {} $script
    } trap {PINION SYNTAX} {message options} {
        lassign [dict get $options -errorcode] - - line column
        set lines [split $script \n]
        if {$line < 1 || $line > [llength $lines] || $column < 1
                || $column > [string length [lindex $lines $line-1]] + 1} {
            error "the script has no line $line, column $column: $message"
        }
        return refused
    } trap {PINION LIMIT} {} {
        return refused
    }
    return read
}

# A value means the same whatever Tcl has used it as, and an array's text reads as that array.
proc ::check::lists {bytes} {
    set fresh [Reading [Text $bytes]]
    set used [Text $bytes]
    UseAsLists $used 20
    RequireSame $fresh [Reading $used] "once it has been used as lists"
    if {$fresh eq "refused"} {
        return refused
    }
    set text [encoding convertto utf-8 [pinion::copy [Text $bytes]]]
    RequireSame [lindex $fresh end] [lindex [Reading [Text $text]] end] "from its own text"
    return read
}

# The first byte chooses the options.
proc ::check::csv {bytes} {
    set choices {
        {} {-columns x} {-columns {-1 0}} {-skip 1} {-rows 2} {-separator " "} {-decimal ,}
        {-type int16} {-type uint64} {-type complex64} {-type bool} {-separator ";" -columns y}
    }
    set choice [scan [string index $bytes\0 0] %c]
    set content [string range $bytes 1 end]
    # The options are rightly refused for what begins as a .npy file does.
    if {[string match \x93NUMPY* $content]} {
        return [npy $content]
    }
    Load load_table $content
    Load load $content {*}[lindex $choices [expr {$choice % [llength $choices]}]]
}

proc ::check::npy {bytes} {
    Load load $bytes
}

# A new value each time. Tcl 9 refuses bad UTF-8, which then stands for itself.
proc ::check::Text {bytes} {
    if {[catch {encoding convertfrom utf-8 $bytes} text]} {
        return [encoding convertfrom iso8859-1 $bytes]
    }
    return $text
}

proc ::check::Reading {value} {
    try {
        list [pinion::dtype $value] [pinion::shape $value] [pinion::tolist [pinion::flat $value]]
    } trap {PINION VALUE} {} - trap {PINION LIMIT} {} {
        return refused
    }
}

proc ::check::UseAsLists {value depth} {
    if {$depth > 0 && [string is list $value]} {
        foreach item $value {
            if {$item ne $value} {
                UseAsLists $item [expr {$depth - 1}]
            }
        }
    }
}

proc ::check::RequireSame {expected actual when} {
    if {$actual ne $expected} {
        error "a value reads as \"$expected\", but as \"$actual\" $when"
    }
}

proc ::check::Load {function bytes args} {
    # Truncating a file makes some file systems wait for the disk.
    file delete input
    set channel [open input wb]
    puts -nonewline $channel $bytes
    close $channel
    try {
        string length [pinion::$function input {*}$args]
    } trap {PINION FILE} {} - trap {PINION LIMIT} {} {
        return refused
    }
    return read
}
