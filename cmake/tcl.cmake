# Finds Tcl, and Tk if it is there, and sets tcl_version to that of the header, such as 8.6.
#
# To choose a Tcl, set TCL_INCLUDE_PATH, TCL_STUB_LIBRARY and TCL_TCLSH, and for its Tk,
# TK_INCLUDE_PATH and TK_STUB_LIBRARY. `configure` takes them from tclConfig.sh and tkConfig.sh.

find_package(TclStub QUIET)
if(NOT EXISTS "${TCL_INCLUDE_PATH}/tcl.h" OR NOT TCL_STUB_LIBRARY)
    message(FATAL_ERROR "Tcl's header and stubs library were not found (Debian: tcl-dev)")
endif()

file(STRINGS "${TCL_INCLUDE_PATH}/tcl.h" definition REGEX "^# *define[ \t]+TCL_VERSION[ \t]")
string(REGEX MATCH "[0-9]+\\.[0-9]+" tcl_version "${definition}")
if(tcl_version VERSION_LESS 8.6)
    message(FATAL_ERROR "Pinion needs Tcl 8.6 or 9, and ${TCL_INCLUDE_PATH} has ${tcl_version}")
endif()
message(STATUS "Building for Tcl ${tcl_version}, with the headers in ${TCL_INCLUDE_PATH}")
