#include "tcl/opencl/memory/mapped_regions.hpp"

namespace pinion::tcl::opencl {
namespace {

bool conflict(Access first, Access second) {
    return first != Access::read || second != Access::read;
}

}  // namespace

bool Region::overlaps(const Region& other) const {
    for (std::size_t i = 0; i < origin.size(); ++i) {
        if (origin[i] >= other.origin[i] + other.size[i] ||
            other.origin[i] >= origin[i] + size[i]) {
            return false;
        }
    }
    return true;
}

void MappedRegions::require_unmapped(const Region& region, Access access,
                                     std::string_view call) const {
    for (const Claim* held : claims_) {
        if (conflict(held->access, access) && held->object.overlaps(region)) {
            throw driver_error(CL_INVALID_OPERATION, call,
                               held->access == Access::read
                                   ? "it may write to memory that is mapped for reading"
                                   : "it uses memory that is mapped for writing");
        }
    }
}

void MappedRegions::require_apart(const Claim& claim, std::string_view call) const {
    for (const Claim* held : claims_) {
        if (conflict(held->access, claim.access) && held->part.overlaps(claim.part)) {
            throw driver_error(CL_INVALID_OPERATION, call,
                               "it overlaps another mapping, and not both only read");
        }
    }
}

}  // namespace pinion::tcl::opencl
