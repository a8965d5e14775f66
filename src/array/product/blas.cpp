#include <cblas.h>

#include <complex>
#include <limits>
#include <map>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/product/blas_room.hpp"
#include "array/product/multiplication.hpp"
#include "base/optional_library.hpp"
#include "runtime/mapping.hpp"

namespace pinion {
namespace {

// Asked for by name, since what a system calls its BLAS may be the slow reference one.
constexpr OptionalLibrary openblas{"OpenBLAS", "openblas", 0, "libopenblas0"};

// Loading it takes milliseconds, and starts threads.
constexpr double least_blas_steps = 1 << 15;
constexpr double least_blas_steps_per_member = 512;
// It adds float32 in float32, so a longer sum would lose digits.
constexpr std::int64_t most_narrow_blas_terms = std::int64_t{1} << 20;
constexpr std::int64_t most_blas_extent = std::numeric_limits<int>::max();

// Under the same name, OpenBLAS can be built to take its sizes as 64 bits.
bool has_usable_blas() {
    const char* const describe = "openblas_get_config";
    if (!openblas.has(describe)) {
        return false;
    }
    const std::string_view options = reinterpret_cast<char* (*)()>(openblas.find(describe))();
    return options.find("USE64BITINT") == std::string_view::npos;
}

/// The distance between rows, if each is contiguous and they come in order; otherwise 0.
int blas_pitch(const Array& matrices) {
    const std::int64_t columns = matrices.shape().back();
    const bool is_one_row = matrices.extent(matrices.rank() - 2) == 1;
    const std::int64_t pitch = is_one_row ? columns : row_stride(matrices);
    const bool is_contiguous = columns == 1 || column_stride(matrices) == 1;
    return is_contiguous && pitch >= columns && pitch <= most_blas_extent ? static_cast<int>(pitch)
                                                                          : 0;
}

/// An operand as the BLAS takes it: by rows, or by columns and then perhaps conjugated.
struct BlasOperand {
    BlasOperand(const Array& matrices, bool is_conjugated)
        : pitch(is_conjugated ? 0 : blas_pitch(matrices)) {
        if (pitch == 0) {
            pitch = blas_pitch(transposed_matrices(matrices));
            form = is_conjugated ? CblasConjTrans : CblasTrans;
        }
    }

    int pitch;
    CBLAS_TRANSPOSE form = CblasNoTrans;
};

Array in_blas_layout(const Array& matrices, bool is_conjugated) {
    return BlasOperand(matrices, is_conjugated).pitch != 0
               ? matrices
               : transposed_matrices(copy(transposed_matrices(matrices)));
}

/// The storages that a product uses, where the host can reach them.
class Reach {
public:
    explicit Reach(Device* device) : device_(device) {}

    /// A storage is mapped for the access that is first asked for.
    std::byte* first_element(const Array& array, bool is_written) {
        if (device_ == nullptr) {
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): only `is_written` is written
            return is_written ? array.writable_host_bytes()
                              : const_cast<std::byte*>(array.host_bytes());
        }
        cl_mem buffer = is_written ? array.writable_buffer(*device_) : array.buffer(*device_);
        const cl_map_flags access = CL_MAP_READ | (is_written ? CL_MAP_WRITE : 0);
        const auto found =
            mappings_.try_emplace(buffer, *device_, buffer, array.storage().bytes(), access).first;
        return found->second.bytes() + array.offset() * std::int64_t(size_of(array.type()));
    }

    void close() {
        for (auto& [buffer, mapping] : mappings_) {
            mapping.close();
        }
    }

private:
    Device* device_;
    std::map<cl_mem, Mapping> mappings_;
};

template <class T, class Gemm>
void call_gemm(Gemm* gemm, Reach& reach, const Multiplication& work) {
    auto* out = reinterpret_cast<T*>(reach.first_element(work.out, true));
    const auto* left = reinterpret_cast<const T*>(reach.first_element(work.left, false));
    const auto* right = reinterpret_cast<const T*>(reach.first_element(work.right, false));
    const BlasOperand a(work.left, work.conjugate_left);
    const BlasOperand b(work.right, work.conjugate_right);
    const auto alpha = static_cast<T>(work.alpha);
    const auto beta = static_cast<T>(work.beta);
    const auto as_argument = [](const T& factor) {
        if constexpr (std::is_floating_point_v<T>) {
            return factor;
        } else {
            return &factor;
        }
    };
    for (std::int64_t member = 0; member < work.out.extent(0); ++member) {
        gemm(CblasRowMajor, a.form, b.form, static_cast<int>(work.rows()),
             static_cast<int>(work.columns()), static_cast<int>(work.terms()), as_argument(alpha),
             left + member * work.left.strides()[0], a.pitch,
             right + member * work.right.strides()[0], b.pitch, as_argument(beta),
             out + member * work.out.strides()[0], blas_pitch(work.out));
    }
}

void call_gemm_by_type(Reach& reach, const Multiplication& work) {
    switch (work.type()) {
        case DType::float32:
            return call_gemm<float>(PINION_FROM(openblas, cblas_sgemm), reach, work);
        case DType::float64:
            return call_gemm<double>(PINION_FROM(openblas, cblas_dgemm), reach, work);
        case DType::complex64:
            return call_gemm<std::complex<float>>(PINION_FROM(openblas, cblas_cgemm), reach, work);
        default:
            return call_gemm<std::complex<double>>(PINION_FROM(openblas, cblas_zgemm), reach, work);
    }
}

}  // namespace

bool suits_blas(const Multiplication& work) {
    const bool is_narrow = part_type(work.type()) == DType::float32;
    const auto terms = static_cast<double>(work.terms());
    // A stretched operand would have to be written out.
    const auto is_stored = [](const Array& operand) {
        return BlasOperand(operand, false).pitch != 0 || !operand.layout().is_stretched();
    };
    if (is_exact(work.type()) || static_cast<double>(work.out.size()) * terms < least_blas_steps ||
        static_cast<double>(work.rows() * work.columns()) * terms < least_blas_steps_per_member ||
        std::max(work.rows(), work.columns()) > most_blas_extent ||
        work.terms() > (is_narrow ? most_narrow_blas_terms : most_blas_extent) ||
        BlasOperand(work.out, false).pitch == 0 || !is_stored(work.left) ||
        !is_stored(work.right) || !has_room_for_blas()) {
        return false;
    }
    static const bool is_usable = has_usable_blas();
    return is_usable;
}

void multiply_by_blas(Device* device, const Multiplication& work) {
    Multiplication ready = blas_pitch(work.out) != 0 ? work : work.transposed();
    ready.left = in_blas_layout(ready.left, ready.conjugate_left);
    ready.right = in_blas_layout(ready.right, ready.conjugate_right);
    // No kernel may run on a buffer while it is mapped.
    evaluate(ready.left);
    evaluate(ready.right);
    Reach reach(device);
    for_each_part(ready, 1, [&](const Multiplication& part) { call_gemm_by_type(reach, part); });
    reach.close();
}

}  // namespace pinion
