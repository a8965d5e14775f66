# macOS on 64-bit Arm. scripts/cross makes the compilers and the archiver, which call zig.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER "$ENV{CROSS_ROOT}/bin/cc")
set(CMAKE_CXX_COMPILER "$ENV{CROSS_ROOT}/bin/c++")
set(CMAKE_CXX_FLAGS_INIT -O0)
set(CMAKE_AR "$ENV{CROSS_ROOT}/bin/ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "$ENV{CROSS_ROOT}/bin/ranlib" CACHE FILEPATH "")
# zig does not know that -bundle means a library.
set(CMAKE_MODULE_LINKER_FLAGS_INIT -shared)
# Nothing is installed.
set(CMAKE_INSTALL_NAME_TOOL false)
include("${CMAKE_CURRENT_LIST_DIR}/borrowed_headers.cmake")
