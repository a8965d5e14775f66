#!/usr/bin/env tclsh
# A log with dates and text, grouped: each room's daily mean temperature, and its hours of alarm.
#
#   tclsh greenhouse.tcl ?log.csv? ?output.png?
#
# The log has the columns time, room, status and temperature, and a row for each room every 6 hours.

package require pinion
namespace import pinion::*

lassign $argv input output
if {$input eq ""} {
    set input [file join [file dirname [info script]] data greenhouse.csv]
}
if {$output eq ""} {
    set output greenhouse.png
}

vexpr {
    log = load_table(input, missing="ERR")
    log["day"] = floor(log["time"] / 86400) * 86400
    log["alarm"] = 6 * isin(log["status"], list("too hot", "too cold"))
    days = group_by(log, "room day", mean="temperature")
    rooms = group_by(log, "room", sum="alarm", median="temperature")
}

set plot [pinion::plot -columns 2 -width 760 -height 320]
$plot configure -xscale date -ylabel "Daily mean (\u00b0C)"
foreach room [dict get $rooms room] median [pinion::tolist [dict get $rooms temperature_median]] {
    vexpr {own = select_rows(days, isin(days["room"], room))}
    $plot line [dict get $own day] [dict get $own temperature_mean] -label $room -marker circle
    puts [format "%s: median %.2f" $room $median]
}
$plot panel -ylabel "Hours of alarm"
$plot bars [dict get $rooms room] [dict get $rooms alarm_sum]
$plot save $output
