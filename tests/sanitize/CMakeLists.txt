# Builds Pinion with clang's sanitizers into pinion/, and a shell that can load it into bin/.
cmake_minimum_required(VERSION 3.22)
project(pinion_sanitized LANGUAGES C CXX)

if(SANITIZER STREQUAL "address")
    set(sanitizers -fsanitize=address,undefined)
    add_compile_options(-O1)
elseif(SANITIZER STREQUAL "thread")
    # So few tests run in this build that optimising it would cost more than it saves.
    set(sanitizers -fsanitize=thread)
else()
    message(FATAL_ERROR "SANITIZER must be address or thread")
endif()
set(CMAKE_BUILD_TYPE Sanitized)
# Clang refuses headers that were precompiled without the fuzzer's tracing in a layer that has it.
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
add_compile_options(${sanitizers} -gline-tables-only -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

set(TCL_TCLSH "${PROJECT_BINARY_DIR}/bin/tclsh" CACHE FILEPATH "" FORCE)
add_subdirectory(../.. pinion)
# The sanitizers' functions are in the shell.
target_link_options(pinion PRIVATE LINKER:-z,undefs)

add_executable(tclsh shell.c tcl_memory.c)
target_compile_definitions(tclsh PRIVATE SUPPRESSIONS="${PROJECT_SOURCE_DIR}")
target_include_directories(tclsh SYSTEM PRIVATE "${TCL_INCLUDE_PATH}")
target_link_libraries(tclsh PRIVATE "${TCL_LIBRARY}")
set_target_properties(tclsh PROPERTIES
    LINKER_LANGUAGE CXX ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY bin)

add_library(canary MODULE canary/canary.c)
target_include_directories(canary SYSTEM PRIVATE "${TCL_INCLUDE_PATH}")
set_target_properties(canary PROPERTIES LIBRARY_OUTPUT_DIRECTORY bin)

if(SANITIZER STREQUAL "address")
    # Tracing slows the tests too, so the layers that only compute go without.
    foreach(layer base runtime io lang tcl)
        target_compile_options(pinion_${layer} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()

    file(GLOB fuzzer_sources CONFIGURE_DEPENDS ../fuzz/*.cpp)
    add_executable(fuzzer ${fuzzer_sources} tcl_memory.c)
    target_compile_features(fuzzer PRIVATE cxx_std_20)
    target_compile_definitions(fuzzer PRIVATE CHECKS="${PROJECT_SOURCE_DIR}/../fuzz/checks.tcl")
    target_link_libraries(fuzzer PRIVATE pinion_tcl "${TCL_LIBRARY}")
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzzer PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY bin)
    # Pinion looks for a module beside the file that holds its code.
    add_custom_command(TARGET fuzzer POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E create_symlink $<TARGET_FILE:pinion_dicom> bin/libpinion_dicom.so)
endif()
