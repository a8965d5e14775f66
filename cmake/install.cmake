# What `cmake --install` copies. Each module is a component of its own, so that a system's packages
# can keep DCMTK and MPI optional.

# Tcl searches lib/, and neither lib64/ nor a folder for the architecture.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "The folder for Tcl packages")
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

set(installed_package "${CMAKE_INSTALL_LIBDIR}/pinion${PROJECT_VERSION}")
install(TARGETS pinion LIBRARY DESTINATION "${installed_package}")
install(DIRECTORY library/ DESTINATION "${installed_package}")
foreach(module dicom mpi)
    if(TARGET pinion_${module})
        install(TARGETS pinion_${module} LIBRARY DESTINATION "${installed_package}"
            COMPONENT ${module})
    endif()
endforeach()

# The checkout's layout is kept, for the links between the pages.
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# A page has the name of its command, and no file on Windows has a colon in its name.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    install(SCRIPT cmake/man_pages.cmake)
    install(CODE "pinion_install_man_pages([[${TCL_TCLSH}]] [[${PROJECT_SOURCE_DIR}]]
        [[${PROJECT_BINARY_DIR}]] [[${CMAKE_INSTALL_MANDIR}/mann]])")
endif()
