cmake_minimum_required(VERSION 3.22)
project(pinion VERSION 0.2 DESCRIPTION "GPU computing for Tcl, on any OpenCL device"
    LANGUAGES C CXX)

option(PINION_WITH_TK "Build pinion::tk if Tk is found" ON)
option(PINION_WITH_GL "Build pinion::gl if OpenGL's headers are found" ON)
option(PINION_WITH_MPI "Build pinion::mpi if MPI is found" ON)
option(PINION_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Libraries outside the system's folders, such as a cluster's MPI, are found after installing too.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Contraction is off so that the host rounds as the kernels do.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(MINGW)
    # A folder's unit can have more sections than Windows's usual object format counts.
    add_compile_options(-Wa,-mbig-obj)
endif()
if(PINION_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()

include(cmake/layer.cmake)
include(cmake/tcl.cmake)
add_subdirectory(src)
include(cmake/install.cmake)
include(cmake/debian.cmake)
