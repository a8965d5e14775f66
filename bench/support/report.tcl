# Printing the table. document.tcl says what a result is.

namespace eval ::bench {
    variable columns {%-46s %17s %8s  %s}
}

proc ::bench::print_heading {device copy_rate peers found} {
    variable columns
    variable python
    puts [format "Device: %s; a plain copy moves %.1f GB/s" [dict get $device name] \
        [expr {$copy_rate / 1e6}]]
    foreach peer $peers {
        if {$peer ni $found} {
            puts "Not found: $peer"
        }
    }
    if {$python ne ""} {
        puts "Python: $python"
    }
    puts "Median times in ms. A ratio above 1x means that Pinion is faster.\n"
    puts [format $columns Workload Pinion Limit Peers]
}

proc ::bench::print_result {result} {
    variable columns
    dict with result {}
    set speedups [speedups $result]
    set cells [lmap {peer measurement} $others {
        set cell "$peer [Figures $measurement]"
        if {[dict exists $speedups $peer]} {
            append cell [format " (%.2fx)" [dict get $speedups $peer]]
        }
        set cell
    }]
    puts [string trimright [format $columns [dict get $row title] [Figures $own] \
        [expr {$limit eq "" ? "" : [Digits $limit]}] [join $cells ", "]]]
    foreach {name measurement} [list Pinion $own {*}$others] {
        if {[lindex $measurement 0] ne "ok"} {
            puts "    $name: [join [split [lindex $measurement 1] \n] "\n    "]"
        }
    }
}

proc ::bench::print_summary {results seconds} {
    puts "\n[llength $results] rows in $seconds s; [count_failures $results] failed"

    set over_cupy {}
    set over_jax {}
    foreach result $results {
        set speedups [speedups $result]
        if {[dict exists $speedups cupy]} {
            lappend over_cupy [dict get $speedups cupy]
        }
        if {[dict exists $speedups jax]} {
            dict lappend over_jax [dict get $result row group] [dict get $speedups jax]
        }
    }
    PrintMean "that CuPy ran" CuPy $over_cupy
    PrintMean "that JAX ran" JAX [concat {*}[dict values $over_jax]]
    if {[dict size $over_jax] > 1} {
        dict for {group speedups} $over_jax {
            PrintMean "of $group" JAX $speedups
        }
    }
}

proc ::bench::PrintMean {which peer speedups} {
    if {[llength $speedups] > 0} {
        puts [format "Geometric mean over the %d rows %s: %.2fx %s's speed; the least is %.2fx" \
            [llength $speedups] $which [geometric_mean $speedups] $peer \
            [tcl::mathfunc::min {*}$speedups]]
    }
}

proc ::bench::geometric_mean {numbers} {
    set logarithms [lmap number $numbers {expr {log($number)}}]
    expr {exp([tcl::mathop::+ {*}$logarithms] / [llength $numbers])}
}

proc ::bench::count_failures {results} {
    llength [lsearch -all -index 0 [lmap result $results {dict get $result own}] failed]
}

proc ::bench::Figures {measurement} {
    lassign $measurement status time peak
    if {$status ne "ok"} {
        return FAILED
    }
    if {$peak eq ""} {
        return [Digits $time]
    }
    return "[Digits $time] in [expr {round($peak / 2.0**20)}] MiB"
}

# Three significant digits or more, and no exponent.
proc ::bench::Digits {time} {
    format %.*f [expr {max(0, 2 - int(floor(log10(max($time, 1e-9)))))}] $time
}
