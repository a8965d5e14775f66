# The reference as man pages: pinion(n), one for each topic, and one for each entry of the help.

namespace eval ::reference::man {
    namespace path ::pinion::internal::help

    variable description {Pinion computes on arrays with any OpenCL device.
An array is a Tcl value, and any nested list of numbers is one.
\fBvexpr\fR runs a script of array statements on the caller's variables,
and fuses its expressions into kernels.
The package exports \fBvexpr\fR, \fBvproc\fR and \fBkernel\fR.
.PP
Each function has a page, such as \fBpinion::gaussian\fR(n), which shows it
as \fBvexpr\fR calls it and then as a Tcl command.
\fIx\fB=\fR marks an optional argument, \fIx\fB...\fR takes several,
and those after \fB*\fR or \fB...\fR go by name only.
A command takes any optional argument as \fB\-\fIname value\fR too.
.PP
\fBpinion::help\fR gives the same text within Tcl, and searches it.}

    variable example {package require pinion
namespace import pinion::*
set volts {0.5 1.5 2.5 3.5}
vexpr {watts = volts .^ 2 / 50}
puts [vexpr {max(watts)}]          ;# 0.245
puts [pinion::mean $volts]         ;# 2.0}
}

# The text of each page, by its name.
proc ::reference::man::pages {} {
    set pages [dict create pinion [Overview]]
    dict for {name topic} [topics] {
        dict set pages pinion-$name [Topic $name $topic]
        foreach entry [dict get $topic entries] {
            set others [lassign [PageNames $entry] first]
            if {$first eq ""} {
                continue
            }
            dict set pages $first [Entry $name $entry]
            foreach other $others {
                dict set pages $other ".so mann/$first.n"
            }
        }
    }
    return $pages
}

# Those of an entry's commands that can name a file, which an operator cannot.
proc ::reference::man::PageNames {entry} {
    lsearch -all -inline -regexp [lmap name [dict get $entry names] {command_of $name}] {::\w+$}
}

proc ::reference::man::Overview {} {
    variable description
    variable example
    set list {}
    dict for {name topic} [topics] {
        lappend list ".TP 28" [Link pinion-$name] [Escape [dict get $topic title]]
    }
    Page pinion "GPU computing for Tcl" [list \
        SYNOPSIS [list {.B package require pinion} .sp [Form {pinion::vexpr script}] .br \
            [Form {pinion::vproc name args body}] .br [Form {pinion::help ?word ...?}]] \
        DESCRIPTION [list $description] \
        TOPICS [list {.PD 0} {*}$list .PD] \
        EXAMPLES [Code $example] \
        {SEE ALSO} [list [Links {pinion::vexpr pinion::vproc pinion::kernel pinion::help}] .PP \
            {The manual is in share/doc/pinion, under the prefix of the installation.} \
            {Its index is README.md, and its other pages are in docs/.}] \
        KEYWORDS [Keywords {array GPU image matrix OpenCL signal}]]
}

# It has the examples of the entries that have no page, or else that of the first.
proc ::reference::man::Topic {name topic} {
    dict with topic {}
    set list {}
    set examples {}
    foreach entry $entries {
        foreach item [dict get $entry names] {
            lappend list .TP [lindex [Forms $item] 0] [Escape [dict get [items] $item does]]
        }
        if {[PageNames $entry] eq {}} {
            lappend examples ".SS [Escape [join [dict get $entry names]]]" \
                [Escape [dict get $entry notes]] {*}[Code [dict get $entry example]]
        }
    }
    if {$examples eq {}} {
        set examples [Code [dict get [lindex $entries 0] example]]
    }
    set pages [concat {*}[lmap entry $entries {PageNames $entry}]]
    Page pinion-$name $title [list \
        SYNOPSIS [list ".B package require $package"] \
        DESCRIPTION $list \
        EXAMPLES $examples \
        {SEE ALSO} [SeeAlso [list pinion {*}$pages] $page] \
        KEYWORDS [Keywords [concat [split $name -] $words]]]
}

proc ::reference::man::Entry {topic entry} {
    dict with entry {}
    set synopsis [list ".B package require $package"]
    set description {}
    foreach name $names {
        set does [Escape [dict get [items] $name does]]
        lappend synopsis .sp [join [Forms $name] \n.br\n]
        if {[llength $names] > 1} {
            lappend description .TP ".B [Escape $name]"
        }
        lappend description $does
    }
    if {$notes ne ""} {
        lappend description .PP [Escape $notes]
    }
    set related [lsearch -all -inline -regexp [lmap name $see {command_of $name}] {::\w+$}]
    set subject [dict get [topics] $topic title]
    if {[llength $names] == 1} {
        set subject [string trimright [dict get [items] [lindex $names 0] does] .]
    }
    Page [PageNames $entry] $subject [list \
        SYNOPSIS $synopsis \
        DESCRIPTION $description \
        EXAMPLES [Code $example] \
        {SEE ALSO} [SeeAlso [list {*}$related pinion-$topic pinion] $page] \
        KEYWORDS [Keywords [concat [split $topic -] $words]]]
}

# `man` and `apropos` find a page by any of its names. `sections` has the lines of each.
proc ::reference::man::Page {names subject sections} {
    set version [package present pinion]
    set page [list ".TH [Escape [lindex $names 0]] n \"\" \"Pinion $version\" Pinion" .nh .na \
        {.SH NAME} "[Escape [join $names {, }]] \\- [Escape $subject]"]
    dict for {title lines} $sections {
        lappend page ".SH \"$title\"" {*}[lsearch -all -inline -not -exact $lines ""]
    }
    join $page \n
}

# A function's call in vexpr, unless it is an operator, and then its command.
proc ::reference::man::Forms {name} {
    set item [dict get [items] $name]
    set forms [list [Form [dict get $item usage]]]
    if {[dict exists $item call] && [string is wordchar $name]} {
        set forms [linsert $forms 0 [Form [dict get $item call]]]
    }
    return $forms
}

# A call or a command, with its name in bold and its arguments in italics.
proc ::reference::man::Form {usage} {
    regexp {^([^ (]+)(.*)$} $usage -> name arguments
    return "\\fB[Escape $name]\\fI[Escape $arguments]\\fR"
}

# The end of an example turns hyphenation on again, which would break the names of pages.
proc ::reference::man::Code {code} {
    list .PP .EX [Escape $code] .EE .nh
}

proc ::reference::man::SeeAlso {names page} {
    list [Links $names] .PP [Escape "docs/$page in the manual"]
}

proc ::reference::man::Links {names} {
    join [lmap name $names {Link $name}] ",\n"
}

proc ::reference::man::Link {name} {
    return "\\fB[Escape $name]\\fR(n)"
}

proc ::reference::man::Keywords {words} {
    list [Escape [join [lsort -dictionary -unique $words] ", "]]
}

# Text that prints as it is written, so that an example can be pasted.
proc ::reference::man::Escape {text} {
    set escaped [string map {\\ \\e - \\- ' \\(aq ^ \\(ha ~ \\(ti ` \\(ga} $text]
    regsub -all -line {^\.} $escaped {\\\&.}
}
