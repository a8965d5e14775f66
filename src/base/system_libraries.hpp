#pragma once

// Shared libraries, as each operating system loads and searches them.

#include <string>
#include <string_view>

namespace pinion {

/// Loads a library for good, by its name without "lib" and the version of its interface. Where the
/// system can, the library calls its own functions rather than others of the same names.
/// Gives null if it fails.
void* load_library(std::string_view name, int version);

/// Loads one of Pinion's own modules for good, from the folder of the file that holds this code.
/// Gives null if it fails.
void* load_module(std::string_view name);

/// Loads a library for good, by its path or its file's name. Gives null if it fails.
void* load_library_file(const std::string& file);

/// Why a loader or `find_symbol` last gave null on this thread.
std::string library_failure();

/// A library that the process has loaded already, which stays for good; or null.
void* find_loaded_library(const char* file_name);

void* find_symbol(void* library, const char* name);

/// Looks in the program, and in the libraries whose symbols this one can see.
void* find_global_symbol(const char* name);

/// The file of the library or program that holds the address; empty if none does.
std::string library_holding(const void* address);

}  // namespace pinion
