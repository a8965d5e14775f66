# For the tests of file formats.

namespace eval ::support {
    namespace export write_bytes read_bytes failure format_rows decodes_as_listed
}

# Makes a file in the tests' folder, and gives its path.
proc ::support::write_bytes {name bytes} {
    set path [file join [temporaryDirectory] $name]
    if {![file exists $path]} {
        makeFile {} $name
    }
    # Truncating a file makes some file systems wait for the disk.
    file delete $path
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
    return $path
}

proc ::support::read_bytes {path} {
    set channel [open $path rb]
    set bytes [read $channel]
    close $channel
    return $bytes
}

# A script's error code without PINION, and its message without the part that names the file.
proc ::support::failure {script} {
    if {![catch {uplevel 1 $script} message options]} {
        return "no error: $message"
    }
    regsub {^.*?couldn't read "[^"]*": } $message "" message
    string cat [lrange [dict get $options -errorcode] 1 end] ": " $message
}

# The rows of the decoder test set's table for one format, as dicts.
proc ::support::format_rows {format} {
    set lines [lassign [split [read_bytes [data_file formats expected.tsv]] \n] header]
    lmap line [lsearch -all -inline $lines $format/*] {
        concat {*}[lmap name [split $header \t] value [split $line \t] {list $name $value}]
    }
}

# Whether an array of one page has the shape, type and sums of its row.
proc ::support::decodes_as_listed {array row} {
    dict with row {}
    set shape [list $height $width {*}[expr {$channels > 1 ? $channels : ""}]]
    if {[pinion::shape $array] ne $shape || [pinion::dtype $array] ne $type} {
        return 0
    }
    set found {sum 0 quadrant_sum 0 weighted_sum 0}
    dict with found {
        set i 0
        foreach sample [pinion::tolist [pinion::flat $array]] {
            set sum [expr {$sum + $sample}]
            set weighted_sum [expr {$weighted_sum + $sample * ($i % 251 + 1)}]
            set pixel [expr {$i / $channels}]
            if {$pixel / $width < $height / 2 && $pixel % $width < $width / 2} {
                set quadrant_sum [expr {$quadrant_sum + $sample}]
            }
            incr i
        }
    }
    dict for {name value} $found {
        if {[dict get $row $name] ne "-" && abs($value - [dict get $row $name]) > $tolerance} {
            return 0
        }
    }
    return 1
}

namespace import ::support::*
