#include "io/archive/matio.hpp"

#include <algorithm>

#include "array/shape/views.hpp"

namespace pinion::mat {
namespace {

thread_local std::string first_complaint;

// NOLINTNEXTLINE(readability-non-const-parameter): matio sets the signature.
void note_complaint(int /*level*/, char* message) {
    if (first_complaint.empty() && message != nullptr) {
        const std::string_view text = message;
        first_complaint = text.substr(0, text.find('\n'));
    }
}

}  // namespace

Array with_reversed_axes(const Array& array) {
    Axes order = all_axes(array.rank());
    std::reverse(order.begin(), order.end());
    return permute(array, order);
}

void start_listening() {
    PINION_FROM(matio, Mat_LogInitFunc)("pinion", note_complaint);
    first_complaint.clear();
}

const std::string& complaint() {
    return first_complaint;
}

}  // namespace pinion::mat
