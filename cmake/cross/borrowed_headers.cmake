# For a system that Debian has no packages for. The libraries are those that scripts/cross puts in
# $CROSS_ROOT, and a header that neither it nor the compiler has is taken from Debian's own.
set(CMAKE_PREFIX_PATH "$ENV{CROSS_ROOT}")
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_PROGRAM_PATH /usr/bin)
set(CMAKE_INCLUDE_PATH /usr/include /usr/include/tcl)
string(APPEND CMAKE_CXX_FLAGS_INIT " -idirafter /usr/include")
