#!/usr/bin/env tclsh
# Passes plain Tcl lists to a `vproc`, and gets plain numbers back: the distance from a position to
# the nearest airport, and how many lie within 500 km.
#
#   tclsh airports.tcl airports.csv 40 -100
#
# The file has a header, and its last two fields are latitude and longitude in degrees.

package require pinion
namespace import pinion::*

# Measures along the Earth's surface, by the haversine formula.
vproc survey {latitudes longitudes latitude longitude} {
    degree = acos(-1) / 180
    across = sin((longitudes - longitude) * degree / 2).^2 .* cos(latitudes * degree)
    haversine = sin((latitudes - latitude) * degree / 2).^2 + across * cos(latitude * degree)
    km = 2 * 6371 * asin(sqrt(min(haversine, 1)))
    list(min(km), count(km < 500))
}

if {$argc != 3} {
    puts stderr "usage: tclsh airports.tcl file.csv latitude longitude"
    exit 2
}
lassign $argv path latitude longitude

set file [open $path]
gets $file header
while {[gets $file line] >= 0} {
    # Counting from the end steps over the commas in quoted names.
    set fields [split $line ,]
    if {[llength $fields] > 0} {
        lappend latitudes [lindex $fields end-1]
        lappend longitudes [lindex $fields end]
    }
}
close $file

lassign [survey $latitudes $longitudes $latitude $longitude] least within
puts [format "The nearest of %d airports is %.3f km away" [llength $latitudes] $least]
puts "$within within 500 km"
