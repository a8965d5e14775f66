#pragma once

// NVIDIA's driver does the arithmetic of clEnqueueFillBuffer in 32 bits, so a fill that reaches
// further is made by copying a filled piece.

#include <algorithm>
#include <cstddef>

namespace pinion {

/// Whether a fill that ends at this byte of its whole buffer must be made by copying.
inline bool is_far_fill(std::size_t end) {
    return end >= std::size_t{1} << 31;
}

/// Calls `make_piece(size)` for filled memory, and then `copy(piece, done, size)` until `bytes` are
/// covered. Every size is a whole number of any pattern that `bytes` is.
template <class MakePiece, class Copy>
void fill_in_pieces(std::size_t bytes, const MakePiece& make_piece, const Copy& copy) {
    const std::size_t piece_size = std::min(bytes, std::size_t{1} << 24);
    const auto piece = make_piece(piece_size);
    for (std::size_t done = 0; done < bytes; done += piece_size) {
        copy(piece, done, std::min(piece_size, bytes - done));
    }
}

}  // namespace pinion
