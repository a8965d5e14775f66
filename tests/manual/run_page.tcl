# Usage: tclsh run_page.tcl file
#
# Runs blocks of the manual one after another at the global level. The file holds a list of the
# place and the code of each. Prints a line for each fault, and then the number of results checked.

source [file join [file dirname [info script]] shown.tcl]

apply {{path} {
    set channel [open $path]
    chan configure $channel -encoding utf-8
    set blocks [read $channel]
    close $channel

    foreach {page line code} $blocks {
        example::run $page $line $code
    }
    example::Report "$example::checked checked"
}} [lindex $argv 0]
exit
