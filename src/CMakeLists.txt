find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
# Apple's framework has headers for OpenCL 1.2 alone, so there too they are Khronos's.
find_path(OpenCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
# Before 4.5, only handlers that the whole process shares hear of damaged pixels.
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
find_library(CSV_LIBRARY csv REQUIRED)
# Random123 and VkFFT are headers alone, and LAPACKE and OpenBLAS are loaded on first use.
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(VKFFT_INCLUDE_DIR vkFFT.h REQUIRED)
find_path(LAPACKE_INCLUDE_DIR lapacke.h REQUIRED)
find_path(CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
# Cairo and Pango are loaded on first use too.
pkg_check_modules(pangocairo REQUIRED pangocairo)

# Each layer uses only those above it.
pinion_layer(base USES fmt::fmt Threads::Threads)
target_compile_definitions(pinion_base PUBLIC PINION_VERSION="${PROJECT_VERSION}")
if(APPLE)
    find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
    target_include_directories(pinion_base SYSTEM PUBLIC "${FAST_FLOAT_INCLUDE_DIR}")
    # This declares lgamma_r.
    target_compile_definitions(pinion_base PRIVATE _REENTRANT)
endif()

pinion_layer(runtime USES pinion_base OpenCL::OpenCL PkgConfig::xxhash)

pinion_layer(array USES pinion_runtime ${CMAKE_DL_LIBS})
target_include_directories(pinion_array SYSTEM PRIVATE
    "${RANDOM123_INCLUDE_DIR}" "${VKFFT_INCLUDE_DIR}" "${LAPACKE_INCLUDE_DIR}"
    "${CBLAS_INCLUDE_DIR}")
# SuiteSparse is loaded on first use too.
find_path(SUITESPARSE_INCLUDE_DIR umfpack.h PATH_SUFFIXES suitesparse REQUIRED)
target_include_directories(pinion_array SYSTEM PRIVATE "${SUITESPARSE_INCLUDE_DIR}")
if(APPLE)
    # VkFFT asks for Apple's headers, which cannot be mixed with Khronos's.
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/embedded/OpenCL/opencl.h"
        CONTENT "#include <CL/opencl.h>\n")
endif()
# VkFFT only writes source code, and optimising it would take longer than the rest of the layer.
set_source_files_properties(array/fft/vkfft_plan.cpp PROPERTIES
    COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

pinion_layer(image USES pinion_array)

pinion_layer(signal USES pinion_array)

pinion_layer(plot USES pinion_image)
target_include_directories(pinion_plot SYSTEM PRIVATE ${pangocairo_INCLUDE_DIRS})

pinion_layer(io USES pinion_array
    PNG::PNG JPEG::JPEG TIFF::TIFF ZLIB::ZLIB PkgConfig::exif "${CSV_LIBRARY}")
pinion_loaded_library(pinion_io EXPAT HEADER expat.h NAMES expat)
pinion_loaded_library(pinion_io HDF5 HEADER hdf5.h FOLDERS hdf5/serial NAMES hdf5_serial hdf5)
pinion_loaded_library(pinion_io MATIO HEADER matio.h NAMES matio)
pinion_loaded_library(pinion_io MINIZIP HEADER minizip/zip.h NAMES minizip)
pinion_loaded_library(pinion_io NIFTI HEADER nifti2_io.h FOLDERS nifti NAMES nifti2)
pinion_loaded_library(pinion_io SNDFILE HEADER sndfile.h NAMES sndfile)

pinion_layer(scale USES pinion_io)

pinion_layer(lang USES pinion_image pinion_signal pinion_scale)

pinion_layer(tcl USES pinion_lang pinion_plot "${TCL_STUB_LIBRARY}" ${CMAKE_DL_LIBS})
target_include_directories(pinion_tcl SYSTEM PUBLIC "${TCL_INCLUDE_PATH}")
target_compile_definitions(pinion_tcl PUBLIC USE_TCL_STUBS)

# Nearly every unit reads these headers, which is a quarter of its time.
target_precompile_headers(pinion_array PRIVATE
    <algorithm> <bit> <charconv> <cmath> <complex> <deque> <functional> <map> <numbers> <numeric>
    <unordered_map> <variant> array/core/array.hpp array/core/placement.hpp)
foreach(layer image signal plot io scale lang tcl)
    target_precompile_headers(pinion_${layer} REUSE_FROM pinion_array)
endforeach()

# Tk is reached through its stubs, so the library does not depend on it.
pinion_optional_package(tk NEEDS TK_INCLUDE_PATH TK_STUB_LIBRARY
    INCLUDES "${TK_INCLUDE_PATH}" LIBRARIES "${TK_STUB_LIBRARY}" "${TCL_STUB_LIBRARY}")

# OpenGL's functions come from the context that is current when they are needed.
find_path(GL_INCLUDE_DIR GL/glcorearb.h)
pinion_optional_package(gl NEEDS GL_INCLUDE_DIR INCLUDES "${GL_INCLUDE_DIR}")

# All the packages share one library, and one folder with the scripts of library/.
set(package_folder "${PROJECT_BINARY_DIR}/lib/pinion${PROJECT_VERSION}")
add_library(pinion MODULE $<TARGET_OBJECTS:pinion_tcl>)
target_link_libraries(pinion PRIVATE pinion_tcl)
pinion_module(pinion EXPORTS tcl/exports.map)
target_link_options(pinion PRIVATE "$<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:--no-undefined>")
# With the name that Tcl 9's extensions have, the builds for 8.6 and 9 can share a folder.
if(tcl_version VERSION_GREATER_EQUAL 9)
    set_target_properties(pinion PROPERTIES OUTPUT_NAME tcl9pinion)
endif()

add_custom_target(pinion_scripts ALL
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/library" "${package_folder}"
    VERBATIM)

# Only this module links DCMTK and OpenJPEG, and the first DICOM file loads it.
pkg_check_modules(dicom QUIET dcmtk libopenjp2)
if(dicom_FOUND)
    add_library(pinion_dicom MODULE dicom/codestreams.cpp dicom/document.cpp)
    target_compile_features(pinion_dicom PRIVATE cxx_std_20)
    target_include_directories(pinion_dicom PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_include_directories(pinion_dicom SYSTEM PRIVATE ${dicom_INCLUDE_DIRS})
    target_link_directories(pinion_dicom PRIVATE ${dicom_LIBRARY_DIRS})
    target_link_libraries(pinion_dicom PRIVATE dcmjpls dcmjpeg dcmdata oflog ofstd openjp2)
    pinion_module(pinion_dicom EXPORTS dicom/exports.map)
else()
    message(STATUS "Leaving out DICOM: DCMTK or OpenJPEG was not found")
endif()

# Only this module links MPI, and only pinion::mpi loads it.
set(MPI_CXX_SKIP_MPICXX ON)
if(PINION_WITH_MPI)
    find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
    add_library(pinion_mpi MODULE mpi/transport.cpp)
    target_include_directories(pinion_mpi PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(pinion_mpi PRIVATE MPI::MPI_CXX)
    pinion_module(pinion_mpi EXPORTS mpi/exports.map)
else()
    message(STATUS "Leaving out pinion::mpi: MPI was not found, or PINION_WITH_MPI is OFF")
endif()
