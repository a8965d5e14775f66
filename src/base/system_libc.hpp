#pragma once

// The parts of the C library that differ between operating systems.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace pinion {

/// An environment variable that holds paths, in the encoding of system_files.hpp.
std::optional<std::string> path_variable(const char* name);
void set_path_variable(const char* name, const std::string& value);

/// Null if there is no room. `alignment` is a power of two.
void* allocate_aligned(std::size_t alignment, std::size_t bytes);
void free_aligned(void* block);

/// `lgamma`, without setting the global `signgam` where the system allows that.
double log_gamma(double x);

/// While this lives, the calling thread prints numbers as the C locale does.
class PlainLocale {
public:
    PlainLocale();
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;
    ~PlainLocale();

private:
    struct Outer;
    std::unique_ptr<Outer> outer_;
};

}  // namespace pinion
