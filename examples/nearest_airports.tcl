#!/usr/bin/env tclsh
# Finds the airports nearest to a position, in a CSV file with columns latitude and longitude.
#
#   tclsh nearest_airports.tcl airports.csv 40 -100

package require pinion
namespace import pinion::*

# Kilometres along the Earth's surface, by the haversine formula. Angles are in degrees.
vproc distance {latitude longitude from_latitude from_longitude} {
    degree = acos(-1) / 180
    north = sin((latitude - from_latitude) * degree / 2)
    east = sin((longitude - from_longitude) * degree / 2)
    narrowing = cos(latitude * degree) * cos(from_latitude * degree)
    2 * 6371 * asin(sqrt(min(north.^2 + narrowing .* east.^2, 1)))
}

if {$argc != 3} {
    puts stderr "usage: tclsh nearest_airports.tcl file.csv latitude longitude"
    exit 2
}
lassign $argv path latitude longitude

vexpr {
    airports = load(path, columns=list("latitude", "longitude"))
    km = distance(airports[:, 0], airports[:, 1], latitude, longitude)
    nearest = argsort(km)[:min(5, rows(km)) - 1]
}
foreach row $nearest {
    puts [format "row %5d  %8.2f km" $row [vexpr {km[row]}]]
}
vexpr {least = nanmin(km); within = count(km < 500)}
puts [format "least distance %.4f km, %d within 500 km" $least $within]
