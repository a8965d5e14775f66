#include "array/linalg/batch/teams.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/linalg/batch/members.cl.hpp"
#include "array/linalg/batch/small_cholesky.cl.hpp"
#include "array/linalg/batch/small_eigen.cl.hpp"
#include "array/linalg/batch/small_lu.cl.hpp"
#include "array/linalg/batch/small_pivots.cl.hpp"
#include "array/linalg/batch/small_solve.cl.hpp"
#include "array/linalg/kernel_call.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"

namespace pinion::teams {
namespace {

// A CPU's LAPACK is faster beyond this size. So is anything for a few members that are larger.
constexpr std::int64_t most_rows_anywhere = 16;
constexpr std::int64_t most_rows_for_each_member = 4;

constexpr std::size_t largest_team = 256;
constexpr std::size_t usual_group = 128;
constexpr std::size_t most_local_bytes = 46 << 10;
// What a kernel keeps in local memory for each row, besides the matrices.
constexpr std::int64_t bytes_beside_row = 64;

// What the host spends on a member, however small.
constexpr double nanoseconds_for_member = 4000;

/// The least distance from `count` up that is an odd multiple of 16 bytes. Rows that far apart lie
/// in different banks of local memory, and can be read 16 bytes at a time.
std::int64_t staggered(std::int64_t count, DType type) {
    const std::int64_t unit = is_complex(type) ? 1 : 2;
    return (divide_up(count, unit) | 1) * unit;
}

/// The members of a batch, and how they are dealt out to work-groups.
class Teams {
public:
    /// A team has an item for each row and `spare` more, and room for some `matrices`.
    Teams(Device& device, const Array& a, DType type, std::int64_t spare = 0,
          std::int64_t matrices = 1)
        : device_(&device),
          type_(working_type(type)),
          batch_(batch_shape_of(a)),
          n_(matrix_rows(a)),
          team_(n_ + spare),
          pitch_(staggered(n_, type_)),
          area_(staggered(n_ * pitch_, type_)),
          room_(matrices * area_) {
        const auto budget =
            static_cast<std::int64_t>(std::min(device.info().local_memory, most_local_bytes));
        const std::int64_t beside = (n_ + 1) * bytes_beside_row;
        const std::int64_t staged = room_ * static_cast<std::int64_t>(size_of(type_)) + beside;
        is_staged_ = staged <= budget;
        const auto wanted = static_cast<std::int64_t>(device.group_size(usual_group)) / team_;
        teams_ =
            std::max<std::int64_t>(std::min(wanted, budget / (is_staged_ ? staged : beside)), 1);
    }

    Defines defines() const {
        return field_defines(*device_, type_)
            .add("N", n_)
            .add("PITCH", pitch_)
            .add("AREA", area_)
            .add("TEAM", team_)
            .add("TEAMS", teams_)
            .add("IS_STAGED", is_staged_ ? 1 : 0)
            .add(members_cl);
    }

    Array operand(const Array& matrices) const {
        return listed_members(cast(matrices, type_), batch_);
    }
    Array result(const Shape& member, DType type) const {
        return {type, shape_in_batch({batch_.product()}, member)};
    }
    Array result(const Shape& member) const { return result(member, type_); }

    /// Adds the last two arguments.
    void run(KernelCall& call) const {
        const std::int64_t groups = divide_up(batch_.product(), teams_);
        const Array scratch(type_, {is_staged_ ? 1 : groups * teams_ * room_});
        call.with(cl_long{batch_.product()})
            .with(scratch.output(*device_))
            .run(group_range(groups, teams_ * team_));
    }

private:
    Device* device_;
    DType type_;
    Shape batch_;
    std::int64_t n_;
    std::int64_t team_;
    std::int64_t pitch_;
    std::int64_t area_;
    std::int64_t room_;
    std::int64_t teams_;
    bool is_staged_;
};

}  // namespace

Device* device_for(const Array& matrices, std::initializer_list<const Array*> operands) {
    const std::int64_t n = matrix_rows(matrices);
    const std::int64_t count = batch_shape_of(matrices).product();
    const bool is_small = n <= most_rows_anywhere;
    if (matrices.rank() == 2 || n != matrix_columns(matrices) || matrices.size() == 0 ||
        (!is_small && n > count * most_rows_for_each_member)) {
        return nullptr;
    }
    const HostCost cost{nanoseconds_for_member / static_cast<double>(n * n) + 20};
    Device* device = choose_device(matrices.size(), DType::float64, operands, cost);
    const bool suits = device != nullptr && (is_small || !device->is_cpu()) &&
                       n < static_cast<std::int64_t>(device->group_size(largest_team));
    return suits ? device : nullptr;
}

Solutions solve(Device& device, const Array& a, const std::optional<Array>& b) {
    const Teams teams(device, a, promote(a.type(), b.value_or(a).type()), b ? 1 : 0);
    const std::int64_t sides = b ? matrix_columns(*b) : 0;
    Solutions solutions{teams.result({matrix_rows(a), b ? sides : matrix_rows(a)}),
                        teams.result({}, DType::boolean)};
    teams.run(KernelCall(device, small_solve_cl, "solve_members", teams.defines().add(small_lu_cl))
                  .writes(solutions.x)
                  .writes(solutions.unsure)
                  .reads(teams.operand(a))
                  .may_read(b ? std::optional(teams.operand(*b)) : std::nullopt, 3)
                  .counts({sides})
                  .with(rounding_of(a.type())));
    return solutions;
}

Array signed_pivots(Device& device, const Array& a) {
    const Teams teams(device, a, a.type());
    const Array pivots = teams.result({matrix_rows(a)});
    teams.run(KernelCall(device, small_pivots_cl, "find_pivots", teams.defines().add(small_lu_cl))
                  .writes(pivots)
                  .reads(teams.operand(a)));
    return reshape(pivots, diagonals_of(a).shape());
}

Array cholesky(Device& device, const Array& a) {
    const Teams teams(device, a, a.type());
    const Array factors = teams.result({matrix_rows(a), matrix_rows(a)});
    teams.run(KernelCall(device, small_cholesky_cl, "factor_members", teams.defines())
                  .writes(factors)
                  .reads(teams.operand(a)));
    return reshape(factors, a.shape());
}

Parts hermitian_eigen(Device& device, const Array& a, Vectors vectors) {
    const std::int64_t n = matrix_rows(a);
    const std::int64_t with_vectors = vectors == Vectors::compute ? 1 : 0;
    const Teams teams(device, a, a.type(), 0, 1 + with_vectors);
    const Array values = teams.result({n}, DType::float64);
    const Array columns = teams.result(with_vectors != 0 ? Shape{n, n} : Shape{1, 1});
    teams.run(KernelCall(device, small_eigen_cl, "diagonalise_members",
                         teams.defines().add("WITH_VECTORS", with_vectors))
                  .writes(values)
                  .writes(columns)
                  .reads(teams.operand(a)));
    return {reshape(values, diagonals_of(a).shape()),
            with_vectors != 0 ? reshape(columns, a.shape()) : columns};
}

}  // namespace pinion::teams
