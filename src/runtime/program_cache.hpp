#pragma once

// The folder in which built programs are kept between runs: a sealed file for each.

#include <optional>
#include <string>
#include <string_view>

#include "runtime/discovery.hpp"
#include "runtime/seal.hpp"

namespace pinion {

/// Whether the source may read other files, so that its text does not say what it builds.
bool includes_files(std::string_view source);

/// The name of a build's file, from all that affects its result. Empty if it must not be cached:
/// the cache is off, or the source reads files whose contents the name would not cover.
std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options);

/// Trouble with the cache is never an error: a load finds nothing, and a store is dropped.
/// A store that takes the folder past its limit removes the files that were used longest ago.
std::optional<std::string> load_cached(const std::string& key);
void store_cached(const std::string& key, std::string_view payload);

}  // namespace pinion
