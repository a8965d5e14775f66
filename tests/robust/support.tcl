# Sourced first by the tests in this folder. They work in child processes, so that they can preload
# a driver, and can say what was going on when one crashed or hung.

source [file join [file dirname [info script]] .. support setup.tcl]
source [project_file tests support driver.tcl]
source [project_file tests robust drivers audit.tcl]

testConstraint thread [expr {![catch {package require Thread}]}]

proc quick_or_long {quick long} {
    expr {[testConstraint long] ? $long : $quick}
}

# Gives a channel to a new process. A shell's background job would inherit a deaf ear for Ctrl-C.
proc start_child {{environment {}}} {
    set settings [lmap {name value} $environment {string cat $name = $value}]
    set child [open |[list env --default-signal=INT {*}$settings [interpreter] \
        [project_file tests robust child.tcl] 2>@1] r+]
    chan configure $child -buffering line -blocking 0
    return $child
}

# The same, with the audit and further stand-ins before the driver.
proc start_audited_child {audit {drivers {}} {environment {}}} {
    set child [start_child [list LD_PRELOAD [join [list $audit {*}$drivers] :] {*}$environment]]
    ask $child [list load $audit Audit]
    return $child
}

# Runs a script in the child, and gives its result.
proc ask {child script} {
    tell $child $script
    await_answer $child
}

proc tell {child script} {
    puts $child [binary encode base64 [encoding convertto utf-8 $script]]
}

proc await_answer {child} {
    lassign [await_line $child answer] code result
    return -code $code [encoding convertfrom utf-8 [binary decode base64 $result]]
}

# Gives the rest of the child's next line that starts with a word. If it ends first, or is silent
# for minutes, that is an error with all else that it said.
proc await_line {child word} {
    set timer [after 120000 {set ::news silence}]
    chan event $child readable {set ::news output}
    set said {}
    try {
        while {![chan eof $child]} {
            if {[chan gets $child line] >= 0} {
                if {[string match "$word *" "$line "]} {
                    return [string range $line [string length "$word "] end]
                }
                lappend said $line
            } elseif {[chan blocked $child]} {
                vwait ::news
                if {$::news eq "silence"} {
                    exec sh -c "kill -KILL [pid $child]"
                    lappend said "It hung."
                }
            }
        }
    } finally {
        after cancel $timer
        chan event $child readable {}
    }
    throw {CHILD ENDED} "[end_child $child]: [string trim [join [lrange $said end-40 end] \n]]"
}

# Lets the child exit, and gives how it did: "ok", "status N", or a signal's name.
proc end_child {child} {
    if {$child ni [chan names]} {
        return "ended already"
    }
    chan configure $child -blocking 1
    try {
        chan close $child write
        read $child
        close $child
        return ok
    } trap CHILDSTATUS {- options} {
        return "status [lindex [dict get $options -errorcode] 2]"
    } trap CHILDKILLED {- options} {
        return [lindex [dict get $options -errorcode] 2]
    }
}
