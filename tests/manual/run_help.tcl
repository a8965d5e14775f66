# Usage: tclsh tests/manual/run_help.tcl library/help/topic.txt ?pattern ...?
#
# Runs the examples of a topic, or those whose first names match a glob, each in an interpreter of
# its own and in an empty folder. Prints a line for each fault, and then the number that it ran.

set here [file dirname [file normalize [info script]]]
source [file join $here .. .. library help entries.tcl]

# What a search for packages finds. It takes longer than most examples, so it is made only once.
catch {package require {no such package}}
set package_index [list set ::auto_path $auto_path]
foreach package [package names] {
    foreach version [package versions $package] {
        set script [package ifneeded $package $version]
        append package_index \n [list package ifneeded $package $version $script]
    }
}

proc run_example {name code} {
    set child [interp create]
    $child eval $::package_index
    $child eval [list source [file join $::here shown.tcl]]
    $child eval [list example::run $name 1 $code]
    if {[$child eval {set example::checked}] == 0} {
        puts "$name: no result is checked"
    }
    interp delete $child
    foreach file [glob -nocomplain *] {
        puts "$name: it leaves $file in the current folder"
        file delete -force $file
    }
}

set patterns [lassign $argv path]
set topic [pinion::internal::help::read_topic $path]

# Temporary files go there too, so that they are removed with it.
close [file tempfile scratch]
file delete $scratch
file mkdir $scratch/current $scratch/temporary
set env(TMPDIR) $scratch/temporary
cd $scratch/current

set count 0
foreach entry [dict get $topic entries] {
    set name [lindex [dict get $entry names] 0]
    if {$patterns eq {} || 1 in [lmap pattern $patterns {string match $pattern $name}]} {
        run_example $name [dict get $entry example]
        incr count
    }
}
cd $here
file delete -force $scratch
puts "$count run"
exit
