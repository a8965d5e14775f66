#include "array/indexing/selection.hpp"

#include "array/scan/compact.hpp"

namespace pinion {

const Array& Selection::compacted() {
    if (!compacted_) {
        compacted_ = compress(values_, mask_);
    }
    return *compacted_;
}

}  // namespace pinion
