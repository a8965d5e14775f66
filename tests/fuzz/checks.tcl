# What must hold for any input to Pinion's parsers, for the fuzzer and for mutations.test.
#
# Each check takes bytes, and gives "read" or "refused". It fails if they are mishandled. It may
# write files into the current folder.

namespace eval ::check {}

# Larger arrays come from a pool, whose spare bytes would hide an overrun.
pinion::configure -hostlimit [expr {1 << 62}] -filelimit 65535

source [file join [file dirname [info script]] file_checks.tcl]
source [file join [file dirname [info script]] text_checks.tcl]

# Whether the script succeeds. It may fail only with a code of Pinion's that has one of the `kinds`.
proc ::check::Succeeds {kinds script} {
    try {
        uplevel 1 $script
    } trap PINION {message options} {
        if {[lindex [dict get $options -errorcode] 1] in $kinds} {
            return 0
        }
        error "[dict get $options -errorcode]: $message"
    }
    return 1
}

proc ::check::Verdict {is_read} {
    expr {$is_read ? "read" : "refused"}
}

# Gives the choice that the first byte makes, and the other bytes.
proc ::check::Choose {bytes choices} {
    set first [scan [string index $bytes\0 0] %c]
    list [lindex $choices [expr {$first % [llength $choices]}]] [string range $bytes 1 end]
}

proc ::check::RequireSame {expected actual when} {
    if {$actual ne $expected} {
        error "a value reads as \"$expected\", but as \"$actual\" $when"
    }
}

proc ::check::Read {path} {
    set channel [open $path rb]
    set bytes [read $channel]
    close $channel
    return $bytes
}

proc ::check::Write {path bytes} {
    # Truncating a file makes some file systems wait for the disk.
    file delete $path
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}
