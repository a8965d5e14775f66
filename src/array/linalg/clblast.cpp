#include "array/linalg/clblast.hpp"

// This sets the version of OpenCL that CLBlast's header sees.
#include "runtime/opencl.hpp"

#include <clblast.h>

#include <algorithm>
#include <chrono>
#include <complex>
#include <cstdlib>
#include <limits>
#include <mutex>

#include "array/placement.hpp"

namespace pinion {
namespace {

constexpr std::int64_t least_extent = 16;
constexpr std::int64_t least_steps = std::int64_t{1} << 24;
// CLBlast divides only the result among work-groups, never a long sum.
constexpr std::int64_t least_result_size = std::int64_t{1} << 13;
constexpr std::size_t least_group_size = 256;

// Its kernels index with `int`, after padding each extent to a whole tile.
constexpr std::int64_t most_elements = std::numeric_limits<int>::max();
constexpr std::int64_t largest_tile = 128;

/// A matrix as BLAS takes it: dense rows, or dense columns, a fixed distance apart.
struct Operand {
    Array array;
    clblast::Transpose transpose;
    std::size_t pitch;

    std::size_t offset() const { return static_cast<std::size_t>(array.offset()); }
};

Operand blas_operand(const Array& matrix, Device& device) {
    const Strides& strides = matrix.strides();
    if (matrix.layout().highest() < most_elements) {
        if (strides[1] == 1 && strides[0] >= matrix.extent(1)) {
            return {matrix, clblast::Transpose::kNo, static_cast<std::size_t>(strides[0])};
        }
        if (strides[0] == 1 && strides[1] >= matrix.extent(0)) {
            return {matrix, clblast::Transpose::kYes, static_cast<std::size_t>(strides[1])};
        }
    }
    return {dense_on_device(matrix, device), clblast::Transpose::kNo,
            static_cast<std::size_t>(matrix.extent(1))};
}

void check_clblast(clblast::StatusCode status, const Device& device) {
    if (status == clblast::StatusCode::kTempBufferAllocFailure) {
        throw Error({"MEMORY"}, "out of memory on {} for a matrix product", device.info().name);
    }
    // Its other codes are OpenCL's.
    check(static_cast<cl_int>(status), "CLBlastGemm");
}

// CLBlast keeps its programs in static objects, which are older than the driver's and would be
// released after it has gone. A handler registered now runs before either.
void release_programs_at_exit() {
    static std::once_flag once;
    std::call_once(once, [] { std::atexit([] { clblast::ClearCache(); }); });
}

template <class T>
void enqueue_product(Device& device, const Operand& a, const Operand& b, const Array& result) {
    constexpr clblast::Layout layout = clblast::Layout::kRowMajor;
    const auto rows = static_cast<std::size_t>(result.extent(0));
    const auto columns = static_cast<std::size_t>(result.extent(1));
    const auto terms = static_cast<std::size_t>(a.array.extent(1));
    cl_command_queue queue = device.queue();

    // Left to itself, CLBlast would allocate room for its padded copies at every call.
    std::size_t scratch_bytes = 0;
    check_clblast(clblast::GemmTempBufferSize<T>(layout, a.transpose, b.transpose, rows, columns,
                                                 terms, a.offset(), a.pitch, b.offset(), b.pitch, 0,
                                                 columns, &queue, scratch_bytes),
                  device);
    const Block scratch = scratch_bytes > 0 ? device.allocate(scratch_bytes) : Block();

    // With a factor of 0 for the old result, CLBlast does not use it, so it may hold NaN.
    const clblast::StatusCode status = clblast::Gemm<T>(
        layout, a.transpose, b.transpose, rows, columns, terms, T(1), a.array.buffer(device),
        a.offset(), a.pitch, b.array.buffer(device), b.offset(), b.pitch, T(0),
        result.writable_buffer(device), 0, columns, &queue, nullptr, scratch.buffer());
    release_programs_at_exit();
    check_clblast(status, device);
    check(clFlush(queue), "clFlush");
}

void enqueue_product(Device& device, const Operand& a, const Operand& b, const Array& result) {
    switch (result.type()) {
        case DType::float32:
            return enqueue_product<float>(device, a, b, result);
        case DType::float64:
            return enqueue_product<double>(device, a, b, result);
        case DType::complex64:
            return enqueue_product<std::complex<float>>(device, a, b, result);
        default:
            return enqueue_product<std::complex<double>>(device, a, b, result);
    }
}

// One call is several kernels and gives an event only for the last, so the host's clock times it.
void trace_product(Trace& trace, Device& device, const Operand& a, const Operand& b,
                   const Array& result) {
    a.array.buffer(device);
    b.array.buffer(device);
    device.finish();
    const auto start = std::chrono::steady_clock::now();
    enqueue_product(device, a, b, result);
    device.finish();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    trace.add({.kind = "kernel",
               .name = "clblast_gemm",
               .bytes = a.array.bytes() + b.array.bytes() + result.bytes(),
               .seconds = taken.count()});
}

}  // namespace

bool suits_clblast(const Device& device, const Array& a, const Array& b) {
    const std::int64_t rows = a.extent(0);
    const std::int64_t terms = a.extent(1);
    const std::int64_t columns = b.extent(1);
    if (is_exact(a.type()) || device.is_cpu() || device.info().max_group_size < least_group_size ||
        std::min({rows, terms, columns}) < least_extent) {
        return false;
    }
    const auto padded = [](std::int64_t height, std::int64_t width) {
        return static_cast<double>(height + largest_tile) *
               static_cast<double>(width + largest_tile);
    };
    return padded(rows, terms) + padded(terms, columns) + padded(rows, columns) < most_elements &&
           rows * columns >= least_result_size && rows * columns * terms >= least_steps;
}

Array clblast_product(Device& device, const Array& a, const Array& b) {
    const Operand left = blas_operand(a, device);
    const Operand right = blas_operand(b, device);
    Array result(a.type(), {a.extent(0), b.extent(1)});
    if (Trace* trace = Trace::active()) {
        trace_product(*trace, device, left, right, result);
    } else {
        enqueue_product(device, left, right, result);
    }
    ++stats().launches;
    return result;
}

}  // namespace pinion
