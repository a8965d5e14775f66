#include "array/sort/device_sort.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/accumulation.hpp"
#include "array/scan/device_scan.hpp"
#include "array/sort/key.hpp"
#include "array/sort/network_group.cl.hpp"
#include "array/sort/network_lanes.cl.hpp"
#include "array/sort/radix.cl.hpp"
#include "array/sort/radix_group.cl.hpp"
#include "array/sort/radix_serial.cl.hpp"
#include "array/sort/radix_sweep.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr cl_uint digit_bits = 8;
constexpr std::int64_t digits = std::int64_t{1} << digit_bits;

constexpr std::int64_t longest_swept_row = std::int64_t{1} << 29;
constexpr std::int64_t least_counted_span = 8192;

constexpr std::int64_t network_tile = 2048;
constexpr std::int64_t network_lanes = 16;

// Past these lengths the network's extra steps cost more than a table of digits for each row.
std::int64_t longest_short_row(const Device& device) {
    if (!device.is_cpu()) {
        return network_tile;
    }
    constexpr std::size_t bytes_per_column = 2 * network_lanes * sizeof(cl_ulong);
    return static_cast<std::int64_t>(
        std::min<std::size_t>(device.info().local_memory / 2 / bytes_per_column, 1024));
}

Array sort_short_rows(Device& device, const Array& input, SortResult wanted) {
    const std::int64_t length = input.shape().back();
    const std::int64_t rows = input.size() / length;
    const std::int64_t group = tile_group_size(device);
    const auto row_bits = static_cast<cl_uint>(std::bit_width(static_cast<cl_uint>(length - 1)));
    const bool with_positions = wanted == SortResult::positions;
    Array result(with_positions ? DType::int64 : input.type(), input.shape());

    Defines defines;
    add_key_defines(defines, input.type());
    defines.add("WITH_POSITIONS", with_positions ? 1 : 0).add("RESULT", bits_name(result.type()));
    if (device.is_cpu()) {
        defines.add("KEYS", size_of(input.type()) == 8 ? "ulong16" : "uint16")
            .add("LONGEST", longest_short_row(device));
    } else {
        defines.add("GROUP", group).add("TILE", network_tile);
    }
    const KernelSource& source = device.is_cpu() ? network_lanes_cl : network_group_cl;
    const std::int64_t group_rows = device.is_cpu() ? network_lanes : network_tile >> row_bits;
    device.launch(
        device.kernel(source, "sort_short_rows", defines),
        group_range(divide_up(rows, group_rows), group),
        {result.output(device), input.input(device), rows, static_cast<cl_uint>(length), row_bits});
    return result;
}

// The keys lie within 2^bits of the least.
struct KeyRange {
    std::uint64_t least = 0;
    cl_uint bits = 0;
};

// Wide integers seldom fill their type, and finding their range costs less than one pass.
KeyRange key_range(const Array& input) {
    if (!is_exact(input.type()) || size_of(input.type()) < 4) {
        return {0, static_cast<cl_uint>(8 * size_of(input.type()))};
    }
    const auto key = [&](const Scalar& element) {
        return key_on_host(Array(element.cast(input.type())), 0);
    };
    const auto [first, last] = least_and_greatest(input);
    const std::uint64_t least = key(first);
    const std::uint64_t span = key(last) - least;
    return {least, static_cast<cl_uint>(std::bit_width(span | 1U))};
}

class RadixSort {
public:
    RadixSort(Device& device, const Array& input, SortResult wanted)
        : device_(device),
          with_positions_(wanted == SortResult::positions),
          length_(input.shape().back()),
          rows_(input.size() / length_),
          index_type_(length_ > std::numeric_limits<cl_uint>::max() ? DType::uint64
                                                                    : DType::uint32),
          group_(tile_group_size(device)),
          elements_(input),
          positions_(input) {}

    Array run() {
        const KeyRange range = key_range(elements_);
        const Defines macros = defines();
        if (sweeps_once()) {
            count_all_digits(macros, range.least);
        }
        for (cl_uint shift = 0; shift < range.bits; shift += digit_bits) {
            pass(macros, range.least, shift, shift + digit_bits >= range.bits);
        }
        return with_positions_ ? positions_ : elements_;
    }

private:
    bool sweeps_once() const {
        return group_ == digits && length_ < longest_swept_row && groups_can_wait(device_);
    }

    std::int64_t tiles() const { return divide_up(length_, group_ * run_length()); }

    // As many elements for each work-item as its registers and the group's local memory hold.
    std::int64_t run_length() const {
        if (group_ == 1) {
            return 32768;
        }
        const std::size_t bytes =
            size_of(elements_.type()) + (with_positions_ ? size_of(index_type_) : 0);
        // The rest is for radix_group.cl's tables of digits.
        constexpr std::size_t tables = 17 << 10;
        const auto room = static_cast<std::int64_t>((device_.info().local_memory - tables) / bytes);
        return std::clamp<std::int64_t>(room / group_, 1, 30);
    }

    Defines defines() const {
        Defines defines = group_scan_defines(Accumulation::sum, DType::uint64, group_);
        add_key_defines(defines, elements_.type());
        defines.add("RUN", run_length())
            .add("TILE", group_ * run_length())
            .add("INDEX", opencl_name(index_type_))
            .add("WITH_POSITIONS", with_positions_ ? 1 : 0)
            .add("USES_PTX", runs_ptx(device_) && group_ >= 32 ? 1 : 0)
            .add("ONE_SWEEP", sweeps_once() ? 1 : 0)
            .add(radix_cl);
        if (sweeps_once()) {
            defines.add(radix_sweep_cl);
        }
        return defines;
    }

    const Kernel& kernel(std::string_view name, const Defines& macros) const {
        return device_.kernel(group_ == 1 ? radix_serial_cl : radix_group_cl, name, macros);
    }

    Range tile_range() const { return group_range(rows_ * tiles(), group_); }

    void count_all_digits(const Defines& macros, std::uint64_t least) {
        const auto passes = static_cast<std::int64_t>(size_of(elements_.type()));
        table_ = Array(DType::uint32, {rows_ * (passes + tiles()) + 1, digits});
        clear_on_device(table_, device_);
        const auto groups = static_cast<std::int64_t>(16 * device_.info().compute_units);
        const std::int64_t span =
            std::min(round_up(divide_up(elements_.size(), groups), least_counted_span), length_);
        const std::int64_t spans = divide_up(length_, span);
        device_.launch(kernel("count_all_digits", macros), group_range(rows_ * spans, group_),
                       {table_.output(device_), elements_.input(device_), length_,
                        static_cast<cl_uint>(spans), static_cast<cl_uint>(span), least});
    }

    void count_digits(const Defines& macros, std::uint64_t least, cl_uint shift) {
        const Array counts(DType::uint16, {rows_, tiles(), digits});
        device_.launch(kernel("count_digits", macros), tile_range(),
                       {counts.output(device_), elements_.input(device_), length_,
                        static_cast<cl_uint>(tiles()), least, shift});
        table_ = scan_on_device(device_, Accumulation::sum, counts, {rows_, tiles(), digits});
    }

    void pass(const Defines& macros, std::uint64_t least, cl_uint shift, bool is_last) {
        if (!sweeps_once()) {
            count_digits(macros, least, shift);
        }
        const Array elements(elements_.type(), elements_.shape());
        const Array positions(is_last ? DType::int64 : index_type_, elements.shape());
        const KernelArg none(cl_mem{});
        device_.launch(
            kernel("scatter_by_digit", macros), tile_range(),
            {with_positions_ && is_last ? none : elements.output(device_), elements_.input(device_),
             with_positions_ ? positions.output(device_) : none,
             with_positions_ && shift > 0 ? positions_.input(device_) : none,
             table_.output(device_), length_, static_cast<cl_uint>(tiles()), least, shift});
        elements_ = elements;
        positions_ = positions;
    }

    Device& device_;
    bool with_positions_;
    std::int64_t length_;
    std::int64_t rows_;
    DType index_type_;
    std::int64_t group_;
    Array elements_;
    // Meaningful once a pass has run with positions.
    Array positions_;
    // What `scatter_by_digit` learns of the other tiles from.
    Array table_ = 0;
};

}  // namespace

Array sort_on_device(Device& device, const Array& input, SortResult wanted) {
    return with_fitting_groups([&] {
        return input.shape().back() <= longest_short_row(device)
                   ? sort_short_rows(device, input, wanted)
                   : RadixSort(device, input, wanted).run();
    });
}

}  // namespace pinion
