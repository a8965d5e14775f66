# The other end of `ask` in support.tcl: runs each script that arrives, and sends back its outcome.

while {[gets stdin request] >= 0} {
    set code [catch [encoding convertfrom utf-8 [binary decode base64 $request]] result]
    if {$code == 1} {
        set result $errorInfo
    }
    puts "\nanswer $code [binary encode base64 [encoding convertto utf-8 $result]]"
    flush stdout
}

# Tk would wait for its main window to be closed.
exit
