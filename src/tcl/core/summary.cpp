#include "tcl/core/summary.hpp"

#include <algorithm>
#include <random>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "runtime/seal.hpp"

namespace pinion::tcl {
namespace {

constexpr std::string_view summary_start = "<pinion array ";

// Goes a piece at a time, because the host may have no room for what a device holds.
void add_to_digest(std::string& total, const Array& array, std::size_t axis) {
    constexpr std::int64_t most_in_piece = std::int64_t{1} << 22;
    if (array.size() <= most_in_piece) {
        const Array piece = dense_on_host(array);
        total = digest(total + digest({piece.host_data<char>(), piece.bytes()}));
        return;
    }
    const std::int64_t extent = array.extent(axis);
    const std::int64_t step = std::max<std::int64_t>(most_in_piece / (array.size() / extent), 1);
    for (std::int64_t start = 0; start < extent; start += step) {
        add_to_digest(total, narrow(array, axis, start, std::min(step, extent - start)), axis + 1);
    }
}

std::string digest_of_elements(Array array) {
    // A stretched array may stand for more elements than could ever be visited.
    constexpr std::int64_t most_repeated = std::int64_t{1} << 30;
    const bool skips_repeats = array.size() > most_repeated;
    for (std::size_t axis = 0; skips_repeats && axis < array.rank(); ++axis) {
        if (array.strides()[axis] == 0) {
            array = narrow(array, axis, 0, 1);
        }
    }
    std::string total = describe(array.shape());
    add_to_digest(total, array, 0);
    return total;
}

std::string fingerprint_of(const Array& array) {
    try {
        return digest_of_elements(array);
    } catch (const std::exception&) {
        // Nothing shows that such an array equals any other.
        std::random_device random;
        return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
    }
}

}  // namespace

std::string type_and_shape(const Array& array) {
    return fmt::format("{} {}{}", name_of(array.type()), describe(array.shape()),
                       array.has_channels() ? " with channels" : "");
}

// The ">" right after a closing brace is what keeps this from being a list.
std::string summary_of(const Array& array, std::string_view remark) {
    return fmt::format("{}{} {} {{{}}}>", summary_start, type_and_shape(array),
                       fingerprint_of(array), remark);
}

std::string summary_of(const SparseMatrix& matrix, std::string_view remark) {
    const std::string parts = fingerprint_of(matrix.starts()) + fingerprint_of(matrix.columns()) +
                              fingerprint_of(matrix.values());
    return fmt::format("{}sparse {} {} {} {{{}}}>", summary_start, name_of(matrix.type()),
                       describe(matrix.shape()), digest(parts), remark);
}

bool is_summary(std::string_view text) {
    return text.starts_with(summary_start);
}

void refuse_summary(std::string_view text) {
    if (is_summary(text)) {
        throw Error({"VALUE", "SUMMARY"},
                    "{} is only the summary of an array, copied as text: pass the value itself",
                    quote(text));
    }
}

}  // namespace pinion::tcl
