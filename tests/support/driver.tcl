# For tests that put a C file of their own between Pinion and the driver, by LD_PRELOAD.

testConstraint compiler [expr {[auto_execok cc] ne "" && $tcl_platform(os) eq "Linux"}]

# Compiles tests/AREA/NAME.c into the temporary folder NAME, and gives the library's path.
proc build_driver {area name} {
    set library [file join [makeDirectory $name] driver.so]
    exec cc -shared -fPIC -o $library [project_file tests $area $name.c] \
        -Wl,--no-as-needed -lOpenCL -ldl
    return $library
}
