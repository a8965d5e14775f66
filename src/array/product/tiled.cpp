// These kernels are Pinion's own, since CLBlast has no integer products, indexes in 32 bits, and on
// PoCL builds for half a minute.

#include <algorithm>
#include <cstdlib>

#include "array/device/fast_float64.hpp"
#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/product/multiplication.hpp"
#include "array/product/product.cl.hpp"
#include "array/product/product_cpu.cl.hpp"
#include "array/product/product_gpu.cl.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

// A slice is long enough to outweigh storing its sums, and short enough for a float32 sum.
constexpr std::int64_t least_slice_terms = 128;
constexpr std::int64_t most_narrow_slice_terms = std::int64_t{1} << 16;
constexpr std::int64_t most_slice_terms = std::int64_t{1} << 30;

// What the group schedules need of a device.
constexpr std::size_t largest_group = 256;
constexpr std::size_t staged_bytes = std::size_t{1} << 15;

// These two are product.cl's `Placement` and `Work`.
struct OperandPlacement {
    cl_long offset;
    cl_long outer_stride;
    cl_long inner_stride;
    cl_long lane_stride;
    cl_long term_stride;
    cl_long is_conjugated;
};

struct TiledWork {
    OperandPlacement out;
    OperandPlacement left;
    OperandPlacement right;
    cl_long members;
    cl_long inner_members;
    cl_long rows;
    cl_long columns;
    cl_long terms;
    cl_long slices;
    cl_long slice_terms;
    cl_long triangle;

    KernelArg argument() const { return KernelArg::record(*this); }
};

std::int64_t part_count(DType type) {
    return is_complex(type) ? 2 : 1;
}

// Unsigned arithmetic wraps, and gives the bits of the signed result too.
DType real_type(DType type) {
    return is_exact(type) ? DType::uint64 : part_type(type);
}

/// `matrices` has two batch axes, then its lanes, then its terms.
OperandPlacement place_operand(const Array& matrices, bool is_conjugated) {
    const std::int64_t parts = part_count(matrices.type());
    // The kernel reads along the smaller stride, which must not be that of an axis of extent 1.
    const auto stride = [&](std::size_t axis) {
        return parts *
               (matrices.extent(axis) > 1 ? matrices.strides()[axis] : matrices.storage().count());
    };
    return {parts * matrices.offset(), stride(0), stride(1), stride(2), stride(3),
            is_conjugated ? 1 : 0};
}

TiledWork describe_work(const Multiplication& work) {
    const std::int64_t parts = part_count(work.type());
    return {.out = place_operand(work.out, false),
            .left = place_operand(work.left, work.conjugate_left),
            .right = place_operand(transposed_matrices(work.right), work.conjugate_right),
            .members = work.members(),
            .inner_members = work.out.extent(1),
            .rows = work.rows(),
            .columns = work.columns() * parts,
            .terms = work.terms() * parts,
            .triangle = work.triangle};
}

struct Tiling {
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t depth;
    /// 0 where one item computes a tile.
    std::int64_t warp_rows = 0;
    std::int64_t warp_columns = 0;
    /// How many tiles keep a compute unit busy.
    std::int64_t per_unit = 2;

    bool has_groups() const { return warp_rows > 0; }
    std::int64_t items() const {
        return has_groups() ? rows / warp_rows * columns / warp_columns * 32 : 1;
    }
    std::int64_t count(const TiledWork& work) const {
        return work.members * divide_up(work.rows, rows) * divide_up(work.columns, columns);
    }
};

std::int64_t vector_lanes(const Device& device, DType real) {
    const std::size_t bytes = std::clamp<std::size_t>(device.info().vector_bytes, 16, 64);
    return static_cast<std::int64_t>(bytes / size_of(real));
}

/// The tile fills three quarters of the registers: 32 of them with 64 bytes, otherwise 16.
Tiling item_tiling(const Device& device, DType real) {
    return {6, vector_lanes(device, real) * (device.info().vector_bytes >= 64 ? 4 : 2), 8};
}

// Float32 goes there too: those cores are as fast as its own, and leave more room to feed them.
bool uses_tensor_cores(const Device& device, DType real) {
    return real != DType::uint64 && runs_hopper_ptx(device) && has_fast_float64(device);
}

Tiling group_tiling(const Device& device, DType real, const TiledWork& work) {
    if (work.rows <= 16 && work.columns <= 16) {
        return {16, 16, 8, 16, 16, 16};
    }
    if (work.rows <= 32 && work.columns <= 32) {
        return {32, 32, 16, 16, 16, 8};
    }
    // Few rows take the time of reading the other operand, which many small groups do best.
    if (work.rows <= 16) {
        const std::int64_t rows = work.rows <= 8 ? 8 : 16;
        return {rows, 64, 16, rows, 16, 32};
    }
    if (work.rows <= 32) {
        return {32, 64, 16, 16, 32, 16};
    }
    // A large tile has a compute unit to itself, so nothing hides its start and its end.
    const Tiling large =
        real == DType::float32 ? Tiling{128, 128, 8, 32, 64, 1} : Tiling{128, 128, 8, 64, 32, 1};
    const bool suits_large = (real == DType::float32 || uses_tensor_cores(device, real)) &&
                             work.rows > 64 && work.columns > 64 && work.terms >= 512 &&
                             large.count(work) >= std::int64_t(device.info().compute_units);
    return suits_large ? large : Tiling{64, 64, 8, 32, 32, 3};
}

/// With too few tiles to keep every compute unit busy, the sums are cut into slices.
void cut_into_slices(TiledWork& work, const Device& device, const Tiling& tiling, DType sum_type) {
    const auto wanted = tiling.per_unit * static_cast<std::int64_t>(device.info().compute_units);
    const std::int64_t slices = std::max<std::int64_t>(wanted / tiling.count(work), 1);
    const std::int64_t most =
        sum_type == DType::float32 ? most_narrow_slice_terms : most_slice_terms;
    work.slice_terms =
        round_up(std::clamp(divide_up(work.terms, slices), least_slice_terms, most), tiling.depth);
    work.slices = divide_up(work.terms, work.slice_terms);
}

/// The kernels for one tiling and type.
class TiledProgram {
public:
    TiledProgram(Device& device, const Tiling& tiling, DType type)
        : device_(&device), tiling_(tiling), real_(real_type(type)), sum_type_(real_) {
        if (tiling.has_groups()) {
            const bool tensor_cores = uses_tensor_cores(device, real_);
            sum_type_ = tensor_cores ? DType::float64 : real_;
            defines_.add("WARP_ROWS", tiling.warp_rows)
                .add("WARP_COLUMNS", tiling.warp_columns)
                .add("GROUP", tiling.items())
                .add("TENSOR_CORES", tensor_cores ? 1 : 0);
        } else {
            const std::int64_t lanes = vector_lanes(device, real_);
            defines_.add("V", fmt::format("{}{}", opencl_name(real_), lanes)).add("LANES", lanes);
        }
        defines_.add("T", opencl_name(real_))
            .add("SUM", opencl_name(sum_type_))
            .add("PAIRS", part_count(type) - 1)
            .add("TILE_ROWS", tiling.rows)
            .add("TILE_COLUMNS", tiling.columns)
            .add("DEPTH", tiling.depth)
            .add(macros_cl)
            .add(product_cl);
    }

    void run(const Multiplication& work) const;

private:
    const KernelSource& source() const {
        return tiling_.has_groups() ? product_gpu_cl : product_cpu_cl;
    }
    const Kernel& kernel(std::string_view name) const {
        return device_->kernel(source(), name, defines_);
    }
    Range covering(std::int64_t items) const {
        return Range::covering(static_cast<std::size_t>(items), device_->group_size(128));
    }
    KernelArg factor(double value) const;
    Array pack(const Array& operand, const TiledWork& work, bool is_right) const;

    Device* device_;
    Tiling tiling_;
    DType real_;
    DType sum_type_;
    Defines defines_;
};

KernelArg TiledProgram::factor(double value) const {
    if (real_ == DType::uint64) {
        return static_cast<cl_long>(value);
    }
    return real_ == DType::float32 ? KernelArg(static_cast<float>(value)) : KernelArg(value);
}

Array TiledProgram::pack(const Array& operand, const TiledWork& work, bool is_right) const {
    const std::int64_t lanes =
        is_right ? round_up(work.columns, tiling_.columns) : round_up(work.rows, tiling_.rows);
    Array panels(real_, {work.members, lanes, round_up(work.terms, tiling_.depth)});
    device_->launch(kernel("pack"), covering(panels.size() / tiling_.depth),
                    {panels.output(*device_), operand.input(*device_), work.argument(),
                     cl_int{is_right ? 1 : 0}});
    return panels;
}

void TiledProgram::run(const Multiplication& work) const {
    Device& device = *device_;
    TiledWork tiled = describe_work(work);
    cut_into_slices(tiled, device, tiling_, sum_type_);
    const Array left = tiling_.has_groups() ? work.left : pack(work.left, tiled, false);
    const Array right = tiling_.has_groups() ? work.right : pack(work.right, tiled, true);

    const auto multiply = [&](const Array& out, double alpha, double beta) {
        device.launch(kernel("multiply"),
                      group_range(tiling_.count(tiled) * tiled.slices, tiling_.items()),
                      {out.output(device), left.input(device), right.input(device),
                       tiled.argument(), factor(alpha), factor(beta)});
    };
    if (tiled.slices == 1) {
        multiply(work.out, work.alpha, work.beta);
        return;
    }
    const std::int64_t count = tiled.members * tiled.rows * tiled.columns;
    const Array sums(real_, {tiled.slices, count});
    multiply(sums, 1, 0);
    device.launch(kernel("add_slices"), covering(count),
                  {work.out.output(device), sums.input(device), tiled.argument(),
                   factor(work.alpha), factor(work.beta)});
}

/// The tiles are made for a result that has few rows, or else whose rows are contiguous.
Multiplication oriented_for_tiles(const Multiplication& work) {
    const bool is_thin =
        std::min(work.rows(), work.columns()) <= 32 && std::max(work.rows(), work.columns()) > 32;
    const bool turns = is_thin ? work.rows() > work.columns()
                               : std::abs(row_stride(work.out)) < std::abs(column_stride(work.out));
    return turns ? work.transposed() : work;
}

void multiply_part_in_tiles(Device& device, const Multiplication& work) {
    const DType real = real_type(work.type());
    with_fitting_groups([&] {
        const bool has_groups = !device.is_cpu() &&
                                device.group_size(largest_group) == largest_group &&
                                device.info().local_memory >= staged_bytes;
        const auto tiling = has_groups ? group_tiling(device, real, describe_work(work))
                                       : item_tiling(device, real);
        TiledProgram(device, tiling, work.type()).run(work);
    });
}

}  // namespace

void multiply_in_tiles(Device& device, const Multiplication& work) {
    for_each_part(oriented_for_tiles(work), 2,
                  [&](const Multiplication& part) { multiply_part_in_tiles(device, part); });
}

}  // namespace pinion
