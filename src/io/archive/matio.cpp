#include "io/archive/matio.hpp"

#include <algorithm>

#include "array/shape/views.hpp"

namespace pinion::mat {
namespace {

thread_local std::string first_complaint;

// The message is const only in later versions of matio.
constexpr auto note_complaint = [](int /*level*/, auto* message) {
    if (first_complaint.empty() && message != nullptr) {
        const std::string_view text = message;
        first_complaint = text.substr(0, text.find('\n'));
    }
};

// matio starts the HDF5 library, if it was built with it, so `h5::start_library` would be too late.
bool keep_hdf5_from_exit() {
    try {
        return reinterpret_cast<int (*)()>(matio.find("H5dont_atexit"))() >= 0;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Array with_reversed_axes(const Array& array) {
    Axes order = all_axes(array.rank());
    std::reverse(order.begin(), order.end());
    return permute(array, order);
}

void start_listening() {
    [[maybe_unused]] static const bool once = keep_hdf5_from_exit();
    PINION_FROM(matio, Mat_LogInitFunc)("pinion", note_complaint);
    first_complaint.clear();
}

const std::string& complaint() {
    return first_complaint;
}

}  // namespace pinion::mat
