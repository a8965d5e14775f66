# What `cmake --install` copies. pinion::mpi's module is a component of its own, so that a system's
# packages can keep MPI optional.

# Tcl searches lib/, and neither lib64/ nor a folder for the architecture.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "The folder for Tcl packages")
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

set(installed_package "${CMAKE_INSTALL_LIBDIR}/pinion${PROJECT_VERSION}")
install(TARGETS pinion LIBRARY DESTINATION "${installed_package}")
install(DIRECTORY library/ DESTINATION "${installed_package}")
if(TARGET pinion_dicom)
    install(TARGETS pinion_dicom LIBRARY DESTINATION "${installed_package}")
endif()
if(TARGET pinion_mpi)
    install(TARGETS pinion_mpi LIBRARY DESTINATION "${installed_package}" COMPONENT mpi)
endif()

# The checkout's layout is kept, for the links between the pages.
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# A page has the name of its command, and no file on Windows has a colon in its name.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    install(SCRIPT cmake/man_pages.cmake)
    install(CODE "pinion_install_man_pages([[${TCL_TCLSH}]] [[${PROJECT_SOURCE_DIR}]]
        [[${PROJECT_BINARY_DIR}]] [[${CMAKE_INSTALL_MANDIR}/mann]])")
endif()
