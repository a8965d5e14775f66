# For the tests of file formats.

namespace eval ::support {
    namespace export write_bytes read_bytes failure describe decode same_array
    namespace export failures_when_cut image_oracle misread calibration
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

proc ::support::describe {image} {
    list [pinion::dtype $image] [pinion::shape $image] [pinion::tolist [pinion::flat $image]]
}

# Describes the image that a file of these bytes holds.
proc ::support::decode {bytes args} {
    describe [pinion::imread [write_bytes image $bytes] {*}$args]
}

# Whether two arrays have one type, one shape and the same bits.
proc ::support::same_array {first second} {
    string equal {*}[lmap array [list $first $second] {
        list [pinion::dtype $array] [pinion::shape $array] [pinion::tobytes $array]
    }]
}

# The different outcomes of cutting a file short, at each of its first and last 200 lengths past the
# signature and at 200 between. A cut that loses nothing of the image has no outcome.
proc ::support::failures_when_cut {bytes {signature 4}} {
    set path [write_bytes cut $bytes]
    set whole [pinion::imread $path]
    set size [string length $bytes]
    set outcomes {}
    set channel [open $path r+b]
    for {set length [expr {$size - 1}]} {$length >= $signature} {incr length -$step} {
        chan truncate $channel $length
        if {[catch {pinion::imread $path} image options]} {
            set names_file [string match "*couldn't read \"$path\": *" $image]
            lappend outcomes [expr {$names_file ? [dict get $options -errorcode] : $image}]
        } elseif {![same_array $image $whole]} {
            lappend outcomes "a wrong image from $length bytes"
        }
        set step [expr {min($length, $size - $length) < 200 + $size / 200 ? 1 : 1 + $size / 200}]
    }
    close $channel
    lsort -unique $outcomes
}

# Gives the command that runs a script of tests/io with a Python that has the modules, and sets the
# constraint `oracle`.
proc ::support::image_oracle {script modules} {
    set python [find_python $modules]
    testConstraint oracle [expr {$python ne ""}]
    list $python -B [project_file tests io $script]
}

# Those of an oracle's files that do not decode to the array in NAME.npy. `listing` has each name,
# and the number of its marked channels.
proc ::support::misread {folder listing} {
    lmap {name channels} $listing {
        if {[catch {pinion::imread $folder/$name} image]} {
            set image
        } elseif {[same_array $image [pinion::load $folder/$name.npy]]
                && [pinion::channels $image] == $channels} {
            continue
        } else {
            set name
        }
    }
}

# What iminfo tells of axes, space, time and channels.
proc ::support::calibration {args} {
    dict remove [pinion::iminfo {*}$args] format shape type tags
}

namespace import ::support::*
