# The checks of the readers of files.

proc ::check::csv {bytes} {
    lassign [Choose $bytes {
        {} {-columns x} {-columns {-1 0}} {-skip 1} {-rows 2} {-separator " "} {-decimal ,}
        {-type int16} {-type uint64} {-type complex64} {-type bool} {-separator ";" -columns y}
    }] options content
    Write input $content
    # The options are rightly refused for what begins as another format does.
    Verdict [Succeeds {FILE LIMIT USAGE} {string length [pinion::load input {*}$options]}]
}

# A table that was read comes back the same once it has been saved.
proc ::check::table {bytes} {
    lassign [Choose $bytes {
        {} {-types {x date}} {-date_order mdy} {-missing {-999 ERR}} {-header 0} {-header 2}
        {-types {x text y int8}} {-columns {y x}} {-empty_rows keep} {-decimal ,}
    }] options content
    Write input $content
    if {![Reads {set table [pinion::load_table input {*}$options]}]} {
        return refused
    }
    # Text with a zero character is read, but can't be saved.
    if {[string first \0 $content] < 0} {
        pinion::save_table saved.csv $table
        RequireSame [Cells $table] [Cells [pinion::load_table saved.csv]] "once it has been saved"
    }
    return read
}

proc ::check::matrix_market {bytes} {
    Write input $bytes
    Verdict [Reads {string length [pinion::mmread input]}]
}

proc ::check::sound {bytes} {
    Write input $bytes
    if {![Reads {lassign [pinion::audioread input] whole}]} {
        return refused
    }
    RequireLastRow $whole {lindex [pinion::audioread input -start -1] 0}
    return read
}

proc ::check::npy {bytes} {
    Write input $bytes
    if {![Reads {set whole [pinion::load input]}]} {
        return refused
    }
    RequireSlabs $whole
    return read
}

proc ::check::Archive {bytes} {
    Write input $bytes
    Succeeds {FILE LIMIT USAGE} {string length [pinion::contents input]}
    Verdict [Reads {string length [pinion::load input]}]
}

# What iminfo tells is what imread gives, and a part is what the whole has there.
proc ::check::Image {bytes} {
    Write input $bytes
    Reads {pinion::list_series input}
    Succeeds {FILE LIMIT VALUE} {pinion::imread input -page -1}
    set is_told [Reads {set info [pinion::iminfo input]}]
    if {![Reads {set whole [pinion::imread input]}]} {
        return refused
    }
    if {$is_told} {
        RequireSame [list [pinion::dtype $whole] [pinion::shape $whole]] \
            [list [dict get $info type] [dict get $info shape]] "to iminfo"
    }
    RequireLastRow $whole {pinion::imread input -start -1}
    RequireSlabs $whole
    return read
}

# What follows this goes into the file of samples beside a header.
set ::check::pair_mark @samples@

proc ::check::Pair {extension bytes} {
    variable pair_mark
    set place [string first $pair_mark $bytes$pair_mark]
    Write input.$extension [string range $bytes $place+[string length $pair_mark] end]
    Image [string range $bytes 0 $place-1]
}

foreach {check formats} {
    Archive {mat npz}  Image {bmp dicom ecat jpeg mgh minc png pnm tiff}
    {Pair brik} afni  {Pair img} nifti  {Pair rec} par
} {
    foreach format $formats {
        interp alias {} ::check::$format {} {*}::check::$check
    }
}

# The notes of ImageJ, OME or tifffile, as the description of a TIFF of six pages.
proc ::check::description {bytes} {
    set text [binary format a*x5 $bytes]
    set file [binary format a4ia6a* II*\0 [expr {14 + [string length $text]}] \1\2\3\4\5\6 $text]
    for {set page 0} {$page < 6} {incr page} {
        append file [binary format s 7]
        foreach {tag type count value} [list 256 4 1 1  257 4 1 1  258 4 1 8  262 4 1 1 \
                270 2 [string length $text] 14  273 4 1 [expr {8 + $page}]  279 4 1 1] {
            append file [binary format ssii $tag $type $count $value]
        }
        append file [binary format i [expr {$page < 5 ? [string length $file] + 4 : 0}]]
    }
    Image $file
}

proc ::check::Reads {script} {
    uplevel 1 [list Succeeds {FILE LIMIT} $script]
}

proc ::check::Cells {table} {
    lmap column [dict values $table] {lrange $column 0 end}
}

proc ::check::Bits {array} {
    binary encode hex [pinion::tobytes $array]
}

proc ::check::RequireLastRow {whole script} {
    if {[pinion::size $whole] > 0} {
        RequireSame [Bits [pinion::vexpr {whole[-1]}]] [Bits [uplevel 1 $script]] "in part"
    }
}

proc ::check::RequireSlabs {whole} {
    if {[Reads {set slabs [pinion::tiled pinion::copy -input input -tile 3]}]} {
        RequireSame [Bits $whole] [Bits $slabs] "in slabs"
    }
}
