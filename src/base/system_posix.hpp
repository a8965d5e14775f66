#pragma once

// What passes between system_posix.cpp and the file for Linux or for macOS.

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace pinion::posix {

/// Gives null for the result of a failed `open`.
std::FILE* stream_of(int descriptor, const char* mode);

/// Enough for the deepest script, and for a driver's compiler below it.
inline constexpr std::size_t stack_margin = std::size_t{3} << 19;

/// The calling thread's stack counts as full below this address.
std::uintptr_t stack_limit();

/// Takes room for a file to have `bytes`, without changing its size. On failure it sets `errno`.
bool reserve_room(int descriptor, std::uint64_t bytes);

/// Whether `successor` has, or could be given, the extended attributes and the access control list
/// of the file at `path`.
bool inherits_attributes(std::FILE* successor, const std::string& path);

std::string module_file_name(std::string_view name);

}  // namespace pinion::posix
