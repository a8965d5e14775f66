// The methods of a queue that run a kernel.

#include <algorithm>

#include "base/scope_exit.hpp"
#include "tcl/kernel/array_arguments.hpp"
#include "tcl/opencl/program/kernel.hpp"
#include "tcl/opencl/program/work_sizes.hpp"
#include "tcl/opencl/tables.hpp"

#define PINION_LAUNCH_OPTIONS "?-offset sizes? " PINION_EVENT_OPTIONS

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view kernel_usage =
    "kernel global ?arg ...? ?-local sizes? " PINION_LAUNCH_OPTIONS;

void require_target(const KernelObject& kernel, const Queue& queue) {
    queue.context->require_same(*kernel.context(), kernel, launch_call);
    if (!contains(kernel.program->targets, *queue.device)) {
        throw driver_error(CL_INVALID_PROGRAM_EXECUTABLE, launch_call,
                           "the program is not built for " + queue.device->info.name);
    }
}

void launch(Submission& submission, KernelObject& kernel, Range range, Tcl_Obj* offset_word) {
    const DeviceInfo& device = submission.queue().device->info;
    require_target(kernel, submission.queue());
    const Sizes offset = offset_word != nullptr ? sizes_of(offset_word) : Sizes{};
    if (offset.count > 0) {
        offset.require_count(range.dimensions, "the offset");
    }
    if (range.local[0] == 0) {
        range.local = kernel.required_group;
    }
    check_group_count(range);
    check_local_memory(kernel.prepare(submission), device);
    try {
        submission.enqueue_for(
            range.global[0] * range.global[1] * range.global[2], clEnqueueNDRangeKernel,
            kernel.get(), range.dimensions, offset.count > 0 ? offset.values.data() : nullptr,
            range.global.data(), range.local[0] != 0 ? range.local.data() : nullptr);
    } catch (const Error&) {
        // Some devices take groups that do not tile the range, so this only explains a refusal.
        check_groups(range, kernel.get(), device);
        throw;
    }
}

Obj enqueue_range(Tcl_Interp* interp, Queue& queue, const Ref<KernelObject>& kernel,
                  std::int64_t dimensions, Tcl_Obj* global, Tcl_Obj* local,
                  const Options& options) {
    if (dimensions < 1 || dimensions > 3) {
        throw driver_error(CL_INVALID_WORK_DIMENSION, launch_call,
                           fmt::format("there may be 1 to 3 dimensions, not {}", dimensions));
    }
    const Range range =
        range_of(sizes_of(global, static_cast<std::size_t>(dimensions), "the global size"), local);
    Submission submission(interp, queue, launch_call, options);
    launch(submission, * kernel, range, options.find("-offset"));
    return submission.result();
}

Obj enqueue_task(Tcl_Interp* interp, Queue& queue, const Ref<KernelObject>& kernel,
                 const Options& options) {
    Submission submission(interp, queue, launch_call, options);
    launch(submission, * kernel, Range{}, nullptr);
    return submission.result();
}

/// On the context of Pinion's arrays, a pointer that is not const may take a variable's name.
bool names_variable(Tcl_Interp* interp, const KernelObject& kernel, std::size_t index,
                    Tcl_Obj* word) {
    const Slot& slot = kernel.slots[index];
    return kernel.context()->array_device && slot.parameter &&
           slot.role == Parameter::Role::pointer && !slot.parameter->is_read_only() &&
           is_text(word) && Object::find(interp, word) == nullptr && !is_null_word(word) &&
           !text_of(word).starts_with("cl-");
}

Obj enqueue_kernel(Tcl_Interp* interp, Queue& queue, const Ref<KernelObject>& kernel,
                   Tcl_Obj* global, Words words) {
    const auto first_option = std::find_if(words.begin(), words.end(), [](Tcl_Obj* word) {
        return Options::is_named_in(kernel_usage, word);
    });
    const Words values(words.begin(), first_option);
    kernel->require_count(values.size());
    const Options options({interp, words, 0, kernel_usage}, {first_option, words.end()});
    const Range range = range_of(sizes_of(global), options.find("-local"));
    Submission submission(interp, queue, launch_call, options);
    require_target(*kernel, queue);

    // Arrays are let go afterwards, or changing one would have to copy it. They are the memory
    // that no handle holds.
    const ScopeExit forget_arrays([&] {
        for (Slot& slot : kernel->slots) {
            if (slot.memory && slot.memory->holders() == 1) {
                slot.clear();
            }
        }
    });
    // Variables come first, because their traces may run any script, even one that sets arguments.
    WrittenArrays written(interp);
    std::vector<std::size_t> written_slots;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (names_variable(interp, * kernel, index, values[index])) {
            written.add(values[index], kernel->declared_type(interp, index),
                        kernel->describe(index));
            written_slots.push_back(index);
        }
    }
    written.open();
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!std::binary_search(written_slots.begin(), written_slots.end(), index)) {
            kernel->set_declared(interp, index, values[index]);
        }
    }
    for (std::size_t i = 0; i < written_slots.size(); ++i) {
        cl_mem memory = written.buffer(i, *queue.context->array_device);
        kernel->set_memory(written_slots[i], *make_ref<Buffer>(queue.context, Buffer::Layout{},
                                                               Handle<cl_mem>::share(memory)));
        submission.precede_arrays();
    }
    launch(submission, * kernel, range, options.find("-offset"));
    written.commit();
    return submission.result();
}

constexpr Subcommand launch_method_rows[] = {
    subcommand<enqueue_range>("enqueueNDRangeKernel",
                              "kernel dimensions global local " PINION_LAUNCH_OPTIONS)
        .senior(),
    subcommand<enqueue_kernel>("enqueueKernel", kernel_usage),
    subcommand<enqueue_task>("enqueueTask", "kernel " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table launch_methods = launch_method_rows;

}  // namespace pinion::tcl::opencl
