#pragma once

// The wrapping of every binary that Pinion stores, because a driver may abort on a damaged one.
//
// Sealed bytes are "PINIONB", one character for the format's version, the payload, and in
// hexadecimal its length (16 digits) and its `digest`. The last byte is never a newline, so they
// survive `read -nonewline`.

#include <optional>
#include <string>
#include <string_view>

namespace pinion {

/// The 128-bit XXH3 hash, in 32 hexadecimal digits.
std::string digest(std::string_view bytes);

std::string seal(std::string_view payload);

/// Whether `bytes` start as sealed bytes of any version do, however little of them is left.
bool looks_sealed(std::string_view bytes);

/// The payload of sealed bytes, or nothing if they are damaged or of another version.
std::optional<std::string_view> unseal(std::string_view bytes);

}  // namespace pinion
