# Runs while installing. The man pages come from the function table of the library that was built,
# so writing them takes a tclsh that can load it.

function(pinion_install_man_pages tclsh source_folder build_folder destination)
    set(pages "${build_folder}/man-pages")
    file(REMOVE_RECURSE "${pages}")
    # Relative to the build, the folder needs no quoting as a Tcl list.
    set(ENV{TCLLIBPATH} lib)
    execute_process(COMMAND "${tclsh}" "${source_folder}/scripts/reference.tcl" -man "${pages}"
        WORKING_DIRECTORY "${build_folder}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "Couldn't write the man pages with TCL_TCLSH, which is ${tclsh}")
    endif()

    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
    file(INSTALL "${pages}/" DESTINATION "${destination}")
    # After `sudo make install`, the build's owner could not remove them.
    file(REMOVE_RECURSE "${pages}")
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
