# Windows on x86-64, with MinGW-w64.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT -O1)
set(ZLIB_ROOT /usr/x86_64-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/borrowed_headers.cmake")
