#pragma once

// Which parts of some memory the host has mapped. OpenCL leaves it undefined what a command does to
// mapped memory, and drivers check little of it, so such commands are refused here.

#include <array>
#include <string_view>
#include <vector>

#include "array/core/storage.hpp"

namespace pinion::tcl::opencl {

/// A box in a whole buffer or image. Along the first dimension it counts bytes.
struct Region {
    std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> size{1, 1, 1};

    bool overlaps(const Region& other) const;
};

/// The mappings of a whole buffer or image, and of all its parts and views.
class MappedRegions {
public:
    struct Claim {
        /// All of the object that is mapped, and the part that the host has.
        Region object;
        Region part;
        Access access = Access::read;
    };

    bool empty() const { return claims_.empty(); }

    /// Throws, as a failure of `call`, if a mapping keeps a command from the object at `region`.
    void require_unmapped(const Region& region, Access access, std::string_view call) const;

    /// The same for another mapping, which may share the object but not the part.
    void require_apart(const Claim& claim, std::string_view call) const;

    /// The claim must stay where it is until it is removed.
    void add(const Claim& claim) { claims_.push_back(&claim); }
    void remove(const Claim& claim) noexcept { std::erase(claims_, &claim); }

private:
    std::vector<const Claim*> claims_;
};

}  // namespace pinion::tcl::opencl
