#pragma once

// Building programs, and keeping their binaries on disk.

#include <optional>
#include <string>
#include <string_view>

#include "runtime/discovery.hpp"
#include "runtime/opencl.hpp"

namespace pinion {

/// Wraps bytes with their length and checksum, because a driver may abort on a damaged binary.
/// The last byte is never a newline, so the result survives `read -nonewline`.
std::string seal(std::string_view payload);

/// Whether `bytes` start as the result of `seal` does, however little of it is left.
bool looks_sealed(std::string_view bytes);

/// The payload of sealed bytes, or nothing if they are damaged.
std::optional<std::string_view> unseal(std::string_view bytes);

/// Whether the source may read other files, so that its text does not say what it builds.
bool includes_files(std::string_view source);

/// The name of a build in the cache, from all that affects its result. Empty if it must not be
/// cached: the cache is off, or the source reads files whose contents the name would not cover.
std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options);

/// Trouble with the cache is never an error: a load finds nothing, and a store is dropped.
std::optional<std::string> load_cached(const std::string& key);
void store_cached(const std::string& key, std::string_view payload);

std::string build_log(cl_program program, cl_device_id device);

/// The driver's binary of a built program for one of its devices.
std::string program_binary(cl_program program, cl_device_id device);

/// Builds `source`, or loads it from the cache. A failure's message holds the compiler's log.
Handle<cl_program> build_program(cl_context context, const DeviceInfo& device,
                                 const std::string& source, const std::string& options);

}  // namespace pinion
