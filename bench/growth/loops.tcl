# Long loops, whose passes should each cost the same, and keep no memory.

case loop-compiled 500000 -body {vexpr {x = 0; for i=1:n {x += 1}; x}}

case loop-with-command 20000 -body {vexpr {x = 0; for i=1:n {x += llength(i)}; x}}

case loop-of-scripts 20000 -setup {set a [zeros $n]} -body {
    for {set i 0} {$i < $n} {incr i} {vexpr {a[i] = 1}}
    sum $a
}

case loop-of-new-scripts 5000 -setup {set x 0} -body {
    for {set i 0} {$i < $n} {incr i} {vexpr "x += $i >= 0"}
    set x
}

case loop-on-device 500 -setup {pinion::configure -hostlimit 0 -warmup 0} -body {
    vexpr {a = zeros(1000); for i=1:n {a = a + 1; llength(i)}; a[0]}
}

case loop-storing-vproc 3000 -setup {
    vproc Store {t i x} {t[i] = x; t}
    vproc Fill {n} {t = zeros(n); for i=0:n - 1 {t = Store(t, i, 1)}; sum(t)}
} -body {Fill $n}

case loop-storing-call 2000 -setup {vproc Store {t i x} {t[i] = x; t}} -body {
    vexpr {t = zeros(n); for i=0:n - 1 {t = Store(t, i, 1)}; sum(t)}
} -steep "t must survive a failed call, so each call copies it"

case loop-dict-column 3000 -setup {set t [dict create x [zeros $n]]} -body {
    vexpr {for i=0:n - 1 {t["x"][i] = 1}; sum(t["x"])}
}

case loop-dict-keys 1000 -setup {set t {}} -body {
    for {set i 0} {$i < $n} {incr i} {set key k$i; vexpr {t[key] = i}}
    dict size $t
}

case loop-kept-results 3000 -body {
    for {set i 0} {$i < $n} {incr i} {lappend all [vexpr {ones(10, type="float32")}]}
    llength $all
}

case loop-joined-rows 1000 -setup {set rows [lrepeat $n [ones 1 100]]} \
    -body {rows [vstack {*}$rows]}

case loop-lappend 3000 -body {
    for {set i 0} {$i < $n} {incr i} {lappend a 1.5; vexpr {x = a[-1]}}
    llength $a
}

case loop-lset 3000 -setup {set a [lrepeat $n 0]} -body {
    for {set i 0} {$i < $n} {incr i} {lset a $i 1; vexpr {x = a[i]}}
    sum $a
}

case loop-lset-in-rows 400 -setup {set a [lrepeat 2 [lrepeat $n 0]]} -body {
    for {set i 0} {$i < $n} {incr i} {lset a 1 $i 1; vexpr {x = a[1, i]}}
    sum [flat $a]
} -steep "a row that Tcl changes is read again"

case loop-llength 3000 -setup {set a [zeros $n]} -body {
    for {set i 0} {$i < [llength $a]} {incr i} {vexpr {a[i] = 1}}
    sum $a
}
