# The checks of what scripts give Pinion as text.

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

proc ::check::sparse {bytes} {
    # Millions of rows are allowed, and take more memory than the fuzzer may.
    if {[regexp {\m[12]?\d{7,9}\M} $bytes]
            || ![Succeeds {VALUE LIMIT} {pinion::shape [Text $bytes]}]} {
        return refused
    }
    set text [string cat [pinion::transpose [pinion::transpose [Text $bytes]]] " "]
    RequireSame [pinion::nnz [Text $bytes]] [pinion::nnz $text] "from its own text"
    return read
}

proc ::check::einsum {bytes} {
    lassign [Choose $bytes {{{2 2}} {{2 3} 3} {{2 1 3} {3 3} {1 3}}}] shapes subscripts
    set operands [lmap shape $shapes {pinion::ones {*}$shape}]
    Verdict [Succeeds {VALUE LIMIT} {pinion::einsum [Text $subscripts] {*}$operands}]
}

# The rewriter of users' kernels, short of the driver. @ parts the parameters, body and helpers.
proc ::check::kernel {bytes} {
    lassign [split [Text $bytes] @] parameters body helpers
    Verdict [Succeeds {SYNTAX VALUE KERNEL LIMIT} {
        pinion::internal::checked_kernel $parameters $body $helpers
    }]
}

# Each line is a method of a plot and its words. Whatever they are, they add no markup to the SVG.
proc ::check::plot {bytes} {
    set plot [pinion::plot -width 200 -height 150]
    try {
        set is_drawn [Succeeds {USAGE VALUE LIMIT} {
            foreach line [split [Text $bytes] \n] {
                if {[string is list $line] && [lindex $line 0] in {
                    line points bars histogram image update remove panel configure zoom pan at
                }} {
                    $plot {*}$line
                }
            }
            $plot save plot.svg -dpi 24
        }]
    } finally {
        $plot destroy
    }
    set markup {<(?!/?(\?xml|svg|g|path|rect|circle|text|image|clipPath)\M)|&(?!#?\w+;)|[\0-\b]}
    if {$is_drawn && [regexp $markup [Read plot.svg] stray]} {
        error "the drawing has a stray \"$stray\""
    }
    Verdict $is_drawn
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
