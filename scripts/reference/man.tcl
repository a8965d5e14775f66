# The reference as man pages: pinion(n) for the commands, and one for each topic's functions.

namespace eval ::reference::man {
    variable description {Pinion computes on arrays with any OpenCL device.
An array is a Tcl value, and any nested list of numbers is one.
The expressions of a \fBvexpr\fR script are fused into kernels.
The package exports \fBvexpr\fR, \fBvproc\fR and \fBkernel\fR.}

    variable notation {Each function is shown as \fBvexpr\fR calls it, and then as a Tcl command.
\fIx\fB=\fR marks an optional argument, \fIx\fB...\fR takes several,
and those after \fB*\fR or \fB...\fR go by name only.
A command takes any optional argument as \fB\-\fIname value\fR too.}
}

# The text of each page, by its name.
proc ::reference::man::pages {} {
    set topics [reference::topics]
    set pages [dict create pinion [Overview $topics]]
    dict for {page topic} $topics {
        dict set pages pinion-$page [Topic $page $topic]
    }
    return $pages
}

proc ::reference::man::Overview {topics} {
    variable description
    set names {}
    set body {}
    dict for {package commands} $::reference::commands {
        lappend body ".SS package require $package"
        foreach {usage page help} $commands {
            lappend names [lindex $usage 0]
            lappend body .TP [Form $usage] [Escape "$help See $page.md."]
        }
    }
    lappend body {.SH FUNCTIONS}
    dict for {page topic} $topics {
        set titles [dict keys [dict get $topic groups]]
        lappend body .TP ".BR [Escape pinion-$page] (n)" [Escape [join $titles "; "].]
    }
    join [list {*}[Head pinion $names "GPU computing for Tcl"] $description \
        {.SH COMMANDS} {*}$body {.SH SEE ALSO} \
        {The manual, in share/doc/pinion under the prefix of the installation.} \
        {Its index is README.md, and its other pages are in docs/.}] \n
}

proc ::reference::man::Topic {page topic} {
    variable notation
    set names {}
    set body {}
    dict for {title functions} [dict get $topic groups] {
        lappend body ".SH [string toupper $title]"
        foreach function $functions {
            dict with function {}
            lappend body .TP
            if {$call ne ""} {
                lappend names pinion::$name
                lappend body [Form $call] .TQ
            }
            lappend body [Form $command] [Escape $help]
        }
    }
    join [list {*}[Head pinion-$page $names [dict get $topic subject]] $notation {*}$body \
        {.SH SEE ALSO} {.BR pinion (n),} [Escape "and docs/$page.md in the manual."]] \n
}

# The lines up to the description. `man` and `apropos` find a page by any of its names.
proc ::reference::man::Head {page names subject} {
    list ".TH [Escape $page] n \"\" \"Pinion [package present pinion]\" \"Pinion Manual\"" .nh .na \
        {.SH NAME} "[join [list $page {*}$names] {, }] \\- $subject" \
        {.SH SYNOPSIS} {.B package require pinion} {.SH DESCRIPTION}
}

# A call or a command, with its name in bold and its arguments in italics.
proc ::reference::man::Form {usage} {
    regexp {^([^ (]+)(.*)$} $usage -> name arguments
    return "\\fB[Escape $name]\\fI[Escape $arguments]\\fR"
}

proc ::reference::man::Escape {text} {
    regsub {^\.} [string map {\\ \\e - \\- ' \\(aq ^ \\(ha} $text] {\\\&.}
}
