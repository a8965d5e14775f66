#include "base/room.hpp"

#include <cstdlib>

namespace pinion {

// No block is touched, so none costs more than its addresses.
bool could_allocate(std::size_t blocks, std::size_t bytes_each) {
    if (blocks == 0) {
        return true;
    }
    // A compiler may leave out an allocation that nothing uses.
    void* volatile block = std::malloc(bytes_each);
    const bool has_all = block != nullptr && could_allocate(blocks - 1, bytes_each);
    std::free(block);
    return has_all;
}

}  // namespace pinion
