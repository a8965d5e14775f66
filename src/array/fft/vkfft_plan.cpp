// The only file that compiles VkFFT, which is one large header.
//
// VkFFT has no hooks, so macros send a few of its calls to the runtime. Its programs then use the
// cache on disk, its launches show in `pinion::profile`, a failed build is an error instead of text
// on standard output, it plans within safe limits, and it leaves the locale of the process alone.

#include "array/fft/vkfft_plan.hpp"

#include <algorithm>
#include <clocale>
#include <exception>

#include "base/system_libc.hpp"
#include "runtime/build.hpp"
#include "runtime/device_memory.hpp"
#include "runtime/finish.hpp"
#include "runtime/vetting.hpp"

namespace pinion {
namespace {

constexpr cl_ulong most_cpu_local_memory = 1 << 16;

/// One call into VkFFT on this thread, as the redirected functions see it.
class Call {
public:
    Call(Device& device, const Transform& transform) : device_(device), transform_(transform) {
        current = this;
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { current = nullptr; }

    static cl_program create_program(const char* source, cl_int* status) {
        cl_program made = nullptr;
        *status = current->guard([&](Device& device) {
            const auto program = build_program(device.context(), device.info(), source, "-w");
            check(clRetainProgram(program.get()), "clRetainProgram");
            made = program.get();
        });
        return made;
    }

    static cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
        cl_kernel made = nullptr;
        *status = attempt("clCreateKernel", [&] {
            made = clCreateKernel(program, name, status);
            return *status;
        });
        return made;
    }

    static cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes,
                                void* contents, cl_int* status) {
        cl_mem made = nullptr;
        *status = attempt("clCreateBuffer", [&] {
            made = clCreateBuffer(context, flags, bytes, contents, status);
            return *status;
        });
        return made;
    }

    // While it plans, VkFFT fills its tables on a queue of its own.
    static cl_command_queue create_queue(cl_int* status) {
        *status = current->guard([](Device& device) {
            current->planning_queue_ =
                create("clCreateCommandQueue", clCreateCommandQueue, device.context(),
                       device.info().id, cl_command_queue_properties{0});
        });
        return current->planning_queue_.get();
    }

    /// Makes a call that gives a status.
    template <class Action>
    static cl_int attempt(std::string_view call, const Action& action) {
        return current->guard(
            [&](Device& device) { check_on(device, retry_with_empty_pools(action), call); });
    }

    template <class T>
    static cl_int release(T object) {
        const Handle<T> last_reference(object);
        return CL_SUCCESS;
    }

    static cl_int launch(cl_command_queue queue, cl_kernel handle, const std::size_t* global,
                         const std::size_t* local) {
        return current->guard([&](Device& device) {
            const Kernel kernel{.handle = Handle<cl_kernel>::share(handle),
                                .name = "vkfft",
                                .max_group_size = largest_group_of(handle, device.info())};
            const Range range{3,
                              {global[0], global[1], global[2]},
                              {local[0], local[1], local[2]},
                              Range::Groups::fixed};
            if (queue == current->planning_queue_.get()) {
                check_groups_fit(kernel, range);
                attempt("clEnqueueNDRangeKernel", [&] {
                    return clEnqueueNDRangeKernel(queue, handle, 3, nullptr, global, local, 0,
                                                  nullptr, nullptr);
                });
                return;
            }
            // The arguments are set. Setting the first again tells the runtime the traffic.
            cl_mem first = current->first_argument_;
            device.launch(kernel, range, {KernelArg(first, 2 * current->transform_.bytes())});
        });
    }

    static cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size,
                               const void* value) {
        if (index == 0) {
            current->first_argument_ = *static_cast<const cl_mem*>(value);
        }
        return attempt("clSetKernelArg",
                       [&] { return clSetKernelArg(kernel, index, size, value); });
    }

    // VkFFT fills whatever local memory it is told of. A CPU driver offers a megabyte, and keeps
    // the variables of all a group's items on one thread's stack, which then overflows.
    static cl_int describe(cl_device_id id, cl_device_info key, std::size_t size, void* value,
                           std::size_t* needed) {
        const cl_int status = clGetDeviceInfo(id, key, size, value, needed);
        // With no answer VkFFT cannot go on, but it has made nothing yet.
        current->guard([&](Device& /*device*/) { check(status, "clGetDeviceInfo"); });
        const bool is_cpu = (current->device_.info().type & CL_DEVICE_TYPE_CPU) != 0;
        if (status == CL_SUCCESS && is_cpu && key == CL_DEVICE_LOCAL_MEM_SIZE) {
            auto& bytes = *static_cast<cl_ulong*>(value);
            bytes = std::min(bytes, most_cpu_local_memory);
        }
        if (status == CL_SUCCESS && key == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
            *static_cast<std::size_t*>(value) = current->transform_.largest_group;
        }
        return status;
    }

    bool has_failed() const { return static_cast<bool>(failure_); }

    /// Throws what a redirected function could not throw through VkFFT.
    void rethrow() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    // VkFFT leaks, or frees twice, on its own ways out. So it is told of no failure, and runs to
    // its end with calls that do nothing.
    template <class Action>
    cl_int guard(const Action& action) {
        try {
            if (!failure_) {
                action(device_);
            }
        } catch (...) {
            failure_ = std::current_exception();
        }
        return CL_SUCCESS;
    }

    static inline thread_local Call* current = nullptr;

    Device& device_;
    const Transform& transform_;
    Handle<cl_command_queue> planning_queue_;
    cl_mem first_argument_ = nullptr;
    std::exception_ptr failure_;
};

const char* ignore_locale() {
    return nullptr;
}

}  // namespace
}  // namespace pinion

// NOLINTBEGIN(readability-identifier-naming)
#define setlocale(category, name) pinion::ignore_locale()
#define clCreateProgramWithSource(context, count, sources, lengths, status) \
    pinion::Call::create_program(*(sources), status)
#define clBuildProgram(...) CL_SUCCESS
#define clCreateCommandQueue(context, device, properties, status) pinion::Call::create_queue(status)
#define clReleaseCommandQueue(queue) CL_SUCCESS
#define clCreateKernel pinion::Call::create_kernel
#define clCreateBuffer pinion::Call::create_buffer
#define clReleaseProgram pinion::Call::release
#define clReleaseKernel pinion::Call::release
#define clReleaseMemObject pinion::Call::release
#define clEnqueueWriteBuffer(...) \
    pinion::Call::attempt("clEnqueueWriteBuffer", [&] { return clEnqueueWriteBuffer(__VA_ARGS__); })
#define clFinish(queue) \
    pinion::Call::attempt("clFinish", [&] { return pinion::finish_queue(queue); })
#define clGetDeviceInfo pinion::Call::describe
#define clSetKernelArg pinion::Call::set_argument
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, ...) \
    pinion::Call::launch(queue, kernel, global, local)
// NOLINTEND(readability-identifier-naming)

// VkFFT's "no limit" on groups passes through a double, which rounds it out of its type's range.
#undef UINT64_MAX
#define UINT64_MAX (std::uint64_t{1} << 62)

#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace pinion {
namespace {

void check_vkfft(VkFFTResult result, const Call& call, const Device& device,
                 const Transform& transform) {
    call.rethrow();
    switch (result) {
        case VKFFT_SUCCESS:
            return;
        case VKFFT_ERROR_MALLOC_FAILED:
        case VKFFT_ERROR_FAILED_TO_ALLOCATE:
            throw Error({"MEMORY"}, "out of memory for a Fourier transform of length {} on {}",
                        transform.length, device.info().name);
        case VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH:
            throw Error({"LIMIT", "SIZE"}, "a Fourier transform of length {} is too long for {}",
                        transform.length, device.info().name);
        default:
            throw Error({"DEVICE", "FFT"}, "VkFFT failed with status {} for length {} on {}",
                        static_cast<int>(result), transform.length, device.info().name);
    }
}

}  // namespace

/// VkFFT keeps pointers to all of these.
struct VkfftPlan::State {
    VkFFTApplication application{};
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    cl_mem input = nullptr;
    cl_mem output = nullptr;
    cl_mem scratch = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t scratch_bytes = 0;

    const VkFFTPlan& passes() const {
        return application.localFFTPlan != nullptr ? *application.localFFTPlan
                                                   : *application.localFFTPlan_inverse;
    }

    /// Longer than the row where Bluestein's method pads it.
    std::size_t working_length() const { return passes().actualFFTSizePerAxis[0][0]; }
};

VkfftPlan::VkfftPlan(Device& device, const Transform& transform)
    : device_(device), transform_(transform), state_(std::make_unique<State>()) {
    vet(device.info(), "array/fft");
    State& state = *state_;
    state.device = device.info().id;
    state.context = device.context();
    state.queue = device.queue();
    state.bytes = transform.bytes();
    state.scratch_bytes = transform.bytes();

    VkFFTConfiguration configuration{};
    configuration.device = &state.device;
    configuration.context = &state.context;
    configuration.FFTdim = 1;
    configuration.size[0] = transform.length;
    configuration.numberBatches = transform.rows;
    configuration.doublePrecision = needs_float64(transform.type) ? 1 : 0;
    // Without tables it calls `native_sin`, whose error is whatever the driver likes. NVIDIA's
    // passes the tests of accuracy, and tables would make a long transform a fifth slower there.
    configuration.useLUT = device.info().driver.runs_ptx ? 0 : 1;
    configuration.makeForwardPlanOnly = transform.direction == Direction::forward ? 1 : 0;
    configuration.makeInversePlanOnly = transform.direction == Direction::inverse ? 1 : 0;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &state.input;
    configuration.inputBufferSize = &state.bytes;
    configuration.buffer = &state.output;
    configuration.bufferSize = &state.bytes;
    configuration.userTempBuffer = 1;
    configuration.tempBuffer = &state.scratch;
    configuration.tempBufferSize = &state.scratch_bytes;

    // VkFFT prints numbers into source code. When it fails, it deletes what it has made.
    const PlainLocale locale;
    Call call(device, transform);
    const VkFFTResult result = initializeVkFFT(&state.application, configuration);
    if (result == VKFFT_SUCCESS && call.has_failed()) {
        deleteVkFFT(&state.application);
    }
    check_vkfft(result, call, device, transform);
}

VkfftPlan::~VkfftPlan() {
    if (!in_forked_child()) {
        deleteVkFFT(&state_->application);
    }
}

std::size_t VkfftPlan::table_bytes() const {
    const std::size_t tables = state_->application.useBluesteinFFT[0] != 0 ? 4 : 1;
    return tables * state_->working_length() * size_of(transform_.type);
}

void VkfftPlan::run(cl_mem input, cl_mem output) {
    State& state = *state_;
    Block scratch;
    if (state.passes().numAxisUploads[0] > 1) {
        scratch =
            device_.allocate(state.working_length() * transform_.rows * size_of(transform_.type));
    }
    state.input = input;
    state.output = output;
    state.scratch = scratch.buffer();

    VkFFTLaunchParams parameters{};
    parameters.commandQueue = &state.queue;
    const int sign = transform_.direction == Direction::forward ? -1 : 1;
    Call call(device_, transform_);
    check_vkfft(VkFFTAppend(&state.application, sign, &parameters), call, device_, transform_);
}

}  // namespace pinion
