# Sourced first by the tests of OpenGL. It builds and loads gl/application.c, makes its context 1
# current, and sets the constraint `gl` if all that works.

source [file join [file dirname [info script]] setup.tcl]

package require pinion
namespace import pinion::vexpr

# Gives the path of the library that it builds.
proc build_for_gl {name} {
    set library [makeFile {} $name.so]
    exec cc -shared -fPIC -I[tcl::pkgconfig get includedir,runtime] -o $library \
        [project_file tests gl $name.c] -lEGL -lGL -lOpenCL -ldl
    return $library
}

# Software rendering is the same everywhere, and has the direct state access that the tests use.
set env(LIBGL_ALWAYS_SOFTWARE) 1
set env(LP_NUM_THREADS) 0

testConstraint gl 0
if {![catch {package require pinion::gl; exec pkg-config --exists egl gl}]} {
    set application [build_for_gl application]
    load $application Application
    testConstraint gl [app::use 1]
}
