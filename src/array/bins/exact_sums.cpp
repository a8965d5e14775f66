#include "array/bins/exact_sums.hpp"

#include <algorithm>
#include <bit>

#include "array/bins/exact_sums.cl.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr cl_int bit_ceiling = 4096;
constexpr int carrying_width = 62;
constexpr std::int64_t summed_batch = 4;
constexpr std::int64_t least_summed_span = 4096;
constexpr std::int64_t sampled_groups = 64;
// Sums that would need a larger table than this are made in several passes.
constexpr std::int64_t most_limbs_at_once = std::int64_t{1} << 27;

// These two are as exact_sums.cl declares them.
struct Survey {
    cl_int below_ceiling;
    cl_int highest;
    cl_int has_non_finite;
    cl_int has_bad_key;

    cl_int lowest() const { return bit_ceiling - below_ceiling; }
};

struct LimbFormat {
    cl_int lowest = 0;
    cl_int width = 64;
    cl_int finite_limbs = 1;
    cl_int limbs = 1;

    bool holds(const Survey& found) const {
        const bool holds_bits =
            found.highest == 0 ||
            (found.lowest() >= lowest && found.highest <= lowest + (finite_limbs - 1) * width);
        return holds_bits && (found.has_non_finite == 0 || limbs > finite_limbs);
    }
};

class ExactSums {
public:
    ExactSums(Device& device, const Array& keys, const Array& values, std::int64_t count)
        : device_(&device),
          keys_(dense_on_device(keys, device)),
          values_(dense_on_device(values, device)),
          result_(total_type(values.type()), {count, values.extent(1)}),
          is_real_(!is_exact(values.type())),
          part_(is_real_ ? part_type(values.type()) : values.type()),
          columns_(values.extent(1) * (is_complex(values.type()) ? 2 : 1)),
          size_(values.extent(0) * columns_),
          group_(tile_group_size(device)) {}

    // A sample nearly always tells the format, which spares a pass over the values.
    std::optional<Array> compute() const {
        const LimbFormat guess = is_real_ ? format_for(widened(survey_sample())) : LimbFormat();
        const Survey found = add_up(guess);
        if (found.has_bad_key != 0) {
            return std::nullopt;
        }
        if (!guess.holds(found)) {
            add_up(format_for(found));
        }
        return result_;
    }

private:
    const Kernel& kernel(std::string_view name) const {
        Defines defines;
        defines.add("IN", is_real_ ? bits_name(part_) : opencl_name(part_))
            .add("OUT", is_real_ ? opencl_name(part_) : "ulong")
            .add("KEY", opencl_name(keys_.type()))
            .add("IS_REAL", is_real_ ? 1 : 0)
            .add("BIT_CEILING", bit_ceiling)
            .add("CARRYING_WIDTH", carrying_width)
            .add("BATCH", summed_batch)
            .add("GROUP", group_);
        return device_->kernel(exact_sums_cl, name, defines);
    }

    Array new_survey() const {
        Array survey(DType::int32, {sizeof(Survey) / sizeof(cl_int)});
        clear_on_device(survey, *device_);
        return survey;
    }

    static Survey read(const Array& survey) {
        Survey found{};
        copy_to_memory(survey, &found);
        return found;
    }

    Survey survey_sample() const {
        const Array survey = new_survey();
        const std::int64_t spacing = std::max(size_ / sampled_groups, summed_batch * group_);
        device_->launch(kernel("survey_sample"), group_range(divide_up(size_, spacing), group_),
                        {survey.output(*device_), values_.input(*device_), size_, spacing});
        return read(survey);
    }

    static Survey widened(Survey sample) {
        sample.highest += 2;
        sample.below_ceiling += 14;
        return sample;
    }

    // The limbs are laid from the top down, so that most values lie within the fewest.
    LimbFormat format_for(const Survey& found) const {
        LimbFormat format;
        // With that room no limb overflows, even if every row has the same key.
        const int with_room = std::countl_zero(static_cast<std::uint64_t>(values_.extent(0))) - 1;
        format.width = part_ == DType::float64 ? carrying_width : with_room;
        const int spanned = divide_up(std::max(found.highest - found.lowest(), 1), format.width);
        format.lowest = found.highest - spanned * format.width;
        format.finite_limbs = spanned + 1;
        format.limbs = format.finite_limbs + (found.has_non_finite != 0 ? 2 : 0);
        return format;
    }

    Survey add_up(const LimbFormat& format) const;

    Device* device_;
    Array keys_;
    Array values_;
    Array result_;
    bool is_real_;
    DType part_;
    std::int64_t columns_;
    std::int64_t size_;
    std::int64_t group_;
};

Survey ExactSums::add_up(const LimbFormat& format) const {
    Device& device = *device_;
    const std::int64_t count = result_.extent(0);
    const auto groups = static_cast<std::int64_t>(16 * device.info().compute_units);
    const std::int64_t span = std::max(divide_up(size_, groups), least_summed_span);
    const auto room = static_cast<std::int64_t>(device.info().max_allocation / sizeof(cl_long));
    const std::int64_t step = std::min(most_limbs_at_once, room) / format.limbs;
    const KernelArg format_argument = KernelArg::record(format);
    const Array survey = new_survey();
    for (std::int64_t first = 0; first < count * columns_; first += step) {
        const auto sums = static_cast<cl_uint>(std::min(step, count * columns_ - first));
        const Array limbs(DType::int64, {format.limbs, sums});
        clear_on_device(limbs, device);
        device.launch(
            kernel("add_to_limbs"), group_range(divide_up(size_, span), group_),
            {limbs.output(device), survey.output(device), keys_.input(device),
             values_.input(device), size_, span, columns_, count, first, sums, format_argument});
        device.launch(kernel("round_limbs"), Range::covering(sums, device.group_size(256)),
                      {result_.output(device), limbs.input(device), first, sums, format_argument});
    }
    return read(survey);
}

}  // namespace

bool suits_exact_sums(const Device& device) {
    return !device.is_cpu() && device.info().has_extension("cl_khr_int64_base_atomics");
}

std::optional<Array> exact_sums(Device& device, const Array& keys, const Array& values,
                                std::int64_t count) {
    return ExactSums(device, keys, values, count).compute();
}

}  // namespace pinion
