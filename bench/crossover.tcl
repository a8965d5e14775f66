# Finds the size from which a device beats the host evaluator, to choose the host limit.
#
#   tclsh bench/crossover.tcl
#
# "Resident" keeps the operands on the device, as a loop does. "Round trip" uploads them, and reads
# the result.

set bench [file dirname [file normalize [info script]]]
source [file join $bench support rows.tcl]
lappend auto_path [file join [file dirname $bench] build lib]
package require pinion
namespace import pinion::*

set class [expr {[dict get [pinion::device] type] eq "gpu" ? "gpu" : "cpu"}]
dict set bench::durations $class {warm 0.005 timed 0.03}

set ways {
    host         {1000000000 {r = EXPRESSION}}
    resident     {0 {r = EXPRESSION}}
    "round trip" {0 {a = to_host(x); b = to_host(y); r = to_host(EXPRESSION)}}
}

puts "Device: [dict get [pinion::device] name]. Microseconds for each statement, in float64."
foreach expression {{a.*b + 2.5*a} {exp(-a) .* sin(b)}} {
    puts [format "\n%-20s %12s %12s %12s" $expression {*}[dict keys $ways]]
    for {set power 8} {$power <= 18} {incr power} {
        set times [lmap way [dict values $ways] {
            lassign [string map [list EXPRESSION $expression] $way] limit statement
            pinion::configure -hostlimit $limit
            set setup "x = to_host(rand([expr {2**$power}])); y = to_host(x); a = x; b = y"
            expr {1000 / 20 * [bench::median_time $class [list vexpr $setup] \
                [list vexpr "for i=1:20 {$statement}"]]}
        }]
        puts [format "%-20s %12.1f %12.1f %12.1f" 2^$power {*}$times]
    }
}
