# Writes the headers of all the embedded kernels, which is all that clang-tidy needs built.
add_custom_target(pinion_kernels)

# pinion_layer(NAME [USES target...])
#
# Builds every .cpp file under src/NAME as the static library pinion_NAME. Each .cl file there is
# embedded: including "array/scan.cl.hpp" gives the KernelSource `scan_cl`.
function(pinion_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
    set(source_root "${PROJECT_SOURCE_DIR}/src")
    set(embedded_root "${PROJECT_BINARY_DIR}/embedded")
    set(embed_script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${source_root}/${name}/*.cpp")
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${source_root}"
        "${source_root}/${name}/*.cl")

    set(headers "")
    foreach(kernel IN LISTS kernels)
        # A kernel's file name is its C++ name, and its key among a device's programs.
        cmake_path(GET kernel FILENAME file_name)
        get_property(twin GLOBAL PROPERTY "pinion_kernel_${file_name}")
        if(twin)
            message(FATAL_ERROR "${kernel} and ${twin} need different file names")
        endif()
        set_property(GLOBAL PROPERTY "pinion_kernel_${file_name}" "${kernel}")

        set(header "${embedded_root}/${kernel}.hpp")
        cmake_path(GET kernel PARENT_PATH family)
        add_custom_command(
            OUTPUT "${header}"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${source_root}/${kernel}" "-DOUTPUT=${header}"
                "-DFAMILY=${family}" -P "${embed_script}"
            DEPENDS "${source_root}/${kernel}" "${embed_script}"
            VERBATIM)
        list(APPEND headers "${header}")
    endforeach()
    add_custom_target(pinion_${name}_kernels DEPENDS ${headers})
    add_dependencies(pinion_kernels pinion_${name}_kernels)

    add_library(pinion_${name} STATIC ${sources})
    add_dependencies(pinion_${name} pinion_${name}_kernels)
    target_include_directories(pinion_${name} PUBLIC "${source_root}" "${embedded_root}")
    target_link_libraries(pinion_${name} PUBLIC ${layer_USES})

    # Most of a file's time goes on headers and templates, so a folder is compiled as one unit.
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${source_root}")
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
    endforeach()
    set_property(TARGET pinion_${name} PROPERTY UNITY_BUILD_MODE GROUP)
endfunction()

# pinion_optional_package(NAME NEEDS variable... [INCLUDES folder...] [LIBRARIES library...])
#
# Compiles src/tcl/NAME only if the option PINION_WITH_NAME and each variable are true, and then
# defines a macro of the option's name for init.cpp.
function(pinion_optional_package name)
    cmake_parse_arguments(PARSE_ARGV 1 package "" "" "NEEDS;INCLUDES;LIBRARIES")
    file(GLOB_RECURSE sources "${PROJECT_SOURCE_DIR}/src/tcl/${name}/*.cpp")
    string(TOUPPER "PINION_WITH_${name}" option)
    foreach(need IN LISTS package_NEEDS ITEMS ${option})
        if(NOT ${need})
            message(STATUS "Leaving out pinion::${name}: ${need} is ${${need}}")
            set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
            return()
        endif()
    endforeach()
    set_property(SOURCE tcl/init.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${option})
    target_include_directories(pinion_tcl SYSTEM PRIVATE ${package_INCLUDES})
    target_link_libraries(pinion_tcl PUBLIC ${package_LIBRARIES})
endfunction()

# pinion_module(TARGET EXPORTS file)
#
# Puts a MODULE library in package_folder, and lets it export only what the version script names.
function(pinion_module target)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "EXPORTS" "")
    # Tcl expects .dylib on macOS, where CMake's modules end in .so.
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${package_folder}" SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}")
    # Apple's linker has no such scripts. It ties each symbol to one library, so none can clash.
    if(NOT APPLE)
        target_link_options(${target} PRIVATE
            "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${module_EXPORTS}")
    endif()
endfunction()

# pinion_loaded_library(TARGET NAME HEADER file [FOLDERS folder...] NAMES library...)
#
# Gives the target the header of a library that it loads on first use. The macros PINION_NAME_FILE
# and PINION_NAME_VERSION tell which file goes with that header.
function(pinion_loaded_library target name)
    cmake_parse_arguments(PARSE_ARGV 2 library "" "HEADER" "FOLDERS;NAMES")
    find_path(${name}_INCLUDE_DIR ${library_HEADER} PATH_SUFFIXES ${library_FOLDERS} REQUIRED)
    find_library(${name}_LIBRARY NAMES ${library_NAMES} REQUIRED)
    file(REAL_PATH "${${name}_LIBRARY}" file)
    if(file MATCHES "\\.dll\\.a$")
        execute_process(COMMAND "${CMAKE_DLLTOOL}" --identify "${file}" OUTPUT_VARIABLE file)
    endif()
    # As in libexpat.so.1.8.10, libexpat.1.8.10.dylib and libexpat-1.dll.
    string(REGEX MATCH "lib([^/.-]+)((\\.so)?[.-]([0-9]+))?[^/]*$" file "${file}")
    math(EXPR version "0${CMAKE_MATCH_4}")
    target_include_directories(${target} SYSTEM PRIVATE "${${name}_INCLUDE_DIR}")
    target_compile_definitions(${target} PRIVATE
        PINION_${name}_FILE="${CMAKE_MATCH_1}" PINION_${name}_VERSION=${version})
endfunction()
