# The fuzzer is a project of its own because it needs clang. scripts/fuzz builds it, after Pinion.
cmake_minimum_required(VERSION 3.22)
project(pinion_fuzz LANGUAGES C CXX)

set(root "${PROJECT_SOURCE_DIR}/../..")
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
    fmt libxxhash OpenCL libpng libjpeg libtiff-4 libexif)

# Only the decoders get the sanitizers. The layers under them come from Pinion's own build.
file(GLOB_RECURSE decoders CONFIGURE_DEPENDS "${root}/src/io/*.cpp")
list(FILTER decoders EXCLUDE REGEX "/src/io/(csv/|array_file)")
add_executable(fuzz_decoders decoders.cpp ${decoders})
target_include_directories(fuzz_decoders PRIVATE "${root}/src")
target_compile_features(fuzz_decoders PRIVATE cxx_std_20)
target_compile_definitions(fuzz_decoders PRIVATE _GLIBCXX_ASSERTIONS)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_decoders PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(fuzz_decoders PRIVATE ${sanitizers})
foreach(layer array runtime base)
    target_link_libraries(fuzz_decoders PRIVATE "${root}/build/src/libpinion_${layer}.a")
endforeach()
target_link_libraries(fuzz_decoders PRIVATE PkgConfig::libraries ${CMAKE_DL_LIBS})
