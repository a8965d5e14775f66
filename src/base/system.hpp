#pragma once

// The calls that are particular to an operating system.

#include <cstddef>
#include <string>

namespace pinion {

/// The machine's memory in bytes.
std::size_t physical_memory();

/// The folder where this user's programs keep their caches; empty if there is none.
std::string user_cache_folder();

long process_id();

bool standard_error_is_terminal();

/// From now on, a child made by `fork` answers true to `in_forked_child`.
void watch_for_fork();
bool in_forked_child();

/// Throws `PINION LIMIT DEPTH` if the calling thread is close to the end of its stack.
void check_stack();

/// Asks for a large, page-aligned block to be backed by large pages.
void prefer_large_pages(void* block, std::size_t bytes);

}  // namespace pinion
