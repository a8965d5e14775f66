#include "array/scan/device_scan.hpp"

#include <algorithm>

#include "array/device/handwritten.hpp"
#include "array/scan/accumulation.hpp"
#include "array/scan/look_back.cl.hpp"
#include "array/scan/scan_rows.cl.hpp"
#include "array/scan/scan_segments.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

// The tree of look_back.cl.
constexpr std::int64_t board_fan = 64;
constexpr std::int64_t board_levels = 4;
constexpr std::int64_t most_board_tiles = board_fan * board_fan * board_fan * board_fan;

// A tile holds too few rows of this length to keep memory busy.
constexpr std::int64_t longest_serial_row = 8;

class Scan {
public:
    Scan(Device& device, Accumulation accumulation, const Array& input, const Lines& lines)
        : device_(device),
          accumulation_(accumulation),
          input_(input),
          lines_(lines),
          result_(running_type(accumulation, input.type()), input.shape()),
          group_(tile_group_size(device)) {}

    Array run() const {
        if (device_.is_cpu() || lines_.inner > 1 || lines_.length <= longest_serial_row) {
            by_segments();
        } else if (lines_.length <= tile_length()) {
            by_short_rows();
        } else if (can_look_back()) {
            in_one_pass();
        } else {
            in_two_passes();
        }
        return result_;
    }

private:
    // An odd number of elements, in about 96 bytes: with fewer, too few loads are under way.
    std::int64_t run_length() const {
        return 96 / static_cast<std::int64_t>(size_of(result_.type())) - 1;
    }
    std::int64_t tile_length() const { return group_ * run_length(); }
    std::int64_t tiles() const { return divide_up(lines_.length, tile_length()); }
    Range tile_range() const { return group_range(lines_.outer * tiles(), group_); }

    bool can_look_back() const {
        return group_ == board_fan * board_levels && tiles() <= most_board_tiles &&
               groups_can_wait(device_);
    }

    const Kernel& row_kernel(std::string_view name, bool look_back = false) const {
        Defines defines = group_scan_defines(accumulation_, result_.type(), group_);
        defines.add("IN", opencl_name(input_.type()))
            .add("RUN", run_length())
            .add("LOOK_BACK", look_back ? 1 : 0);
        if (look_back) {
            defines.add(look_back_cl);
        }
        return device_.kernel(scan_rows_cl, name, defines);
    }

    void by_short_rows() const {
        const std::int64_t team = divide_up(lines_.length, run_length());
        device_.launch(row_kernel("scan_short_rows"),
                       group_range(divide_up(lines_.outer, group_ / team), group_),
                       {result_.output(device_), input_.input(device_), lines_.outer,
                        static_cast<cl_uint>(lines_.length), static_cast<cl_uint>(team)});
    }

    void in_one_pass() const {
        const std::int64_t entries = tiles() + (board_levels - 1) * (tiles() / board_fan);
        const auto words = static_cast<std::int64_t>(size_of(result_.type()) / sizeof(cl_uint));
        const Array boards(DType::uint64, {1 + lines_.outer * entries * words});
        clear_on_device(boards, device_);
        device_.launch(row_kernel("scan_in_one_pass", true), tile_range(),
                       {result_.output(device_), input_.input(device_), boards.output(device_),
                        lines_.length, static_cast<cl_uint>(tiles())});
    }

    void in_two_passes() const {
        const Array totals(result_.type(), {lines_.outer * tiles()});
        device_.launch(row_kernel("total_tiles"), tile_range(),
                       {totals.output(device_), input_.input(device_), lines_.length,
                        static_cast<cl_uint>(tiles())});
        const Array carries = carries_of(totals, tiles());
        device_.launch(row_kernel("scan_tiles"), tile_range(),
                       {result_.output(device_), input_.input(device_), carries.input(device_),
                        lines_.length, static_cast<cl_uint>(tiles())});
    }

    // Short enough to keep every work-item of a GPU busy, and for rounding errors to stay small.
    std::int64_t segment_length() const {
        constexpr std::int64_t wanted_items = std::int64_t{1} << 18;
        const std::int64_t length =
            device_.is_cpu() ? 2048
                             : std::clamp<std::int64_t>(lines_.size() / wanted_items, 64, 1024);
        // A second pass costs more than segments of twice the length.
        return lines_.length <= 2 * length ? lines_.length : length;
    }

    void by_segments() const {
        const std::int64_t strip = device_.is_cpu() && lines_.inner > 1 ? 512 : 1;
        const std::int64_t segments = divide_up(lines_.length, segment_length());
        const std::int64_t items = lines_.outer * segments * divide_up(lines_.inner, strip);
        const auto length = static_cast<cl_uint>(segment_length());
        const std::size_t cpu_group = strip == 1 ? 16 : 1;
        const Range range = Range::covering(static_cast<std::size_t>(items),
                                            device_.group_size(device_.is_cpu() ? cpu_group : 128));
        Defines defines = combine_defines(accumulation_, result_.type());
        defines.add("IN", opencl_name(input_.type())).add("STRIP", strip);

        // With one segment no carry is read, and any buffer will do.
        Array carries = input_;
        if (segments > 1) {
            const Array totals(result_.type(), {lines_.outer * segments * lines_.inner});
            device_.launch(device_.kernel(scan_segments_cl, "total_segments", defines), range,
                           {totals.output(device_), input_.input(device_), lines_.length,
                            lines_.inner, length, segments, items});
            carries = carries_of(totals, segments);
        }
        device_.launch(device_.kernel(scan_segments_cl, "scan_segments", defines), range,
                       {result_.output(device_), input_.input(device_), carries.buffer(device_),
                        lines_.length, lines_.inner, length, segments, items});
    }

    Array carries_of(const Array& totals, std::int64_t count) const {
        return scan_on_device(device_, accumulation_, totals, {lines_.outer, count, lines_.inner});
    }

    Device& device_;
    Accumulation accumulation_;
    const Array& input_;
    Lines lines_;
    Array result_;
    std::int64_t group_;
};

}  // namespace

// OpenCL does not promise that a work-group keeps running while another waits for it. NVIDIA's
// GPUs never set a started group aside, and PoCL runs each on a thread of the operating system.
bool groups_can_wait(const Device& device) {
    return runs_ptx(device) || (is_pocl(device) && device.info().type_name() == "cpu");
}

Array scan_on_device(Device& device, Accumulation accumulation, const Array& input,
                     const Lines& lines) {
    return with_fitting_groups([&] { return Scan(device, accumulation, input, lines).run(); });
}

}  // namespace pinion
