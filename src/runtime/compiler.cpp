#include "runtime/compiler.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/activity.hpp"
#include "runtime/build.hpp"
#include "runtime/groups.hpp"
#include "runtime/loop_guard.hpp"
#include "runtime/pieces.cl.hpp"
#include "runtime/records.cl.hpp"
#include "runtime/settings.hpp"
#include "runtime/vetting.hpp"

namespace pinion {
namespace {

// Intel's CPU runtime, which alone has the second extension, forgets the division in
// `(long)(int)(get_local_id(0) / 4)`. Adding a zero that it cannot foresee prevents that.
constexpr std::string_view preamble =
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#ifdef cl_khr_fp64\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#endif\n"
    "#ifdef cl_intel_vec_len_hint\n"
    "#define get_local_id(d) (get_local_id(d) + get_work_dim() / 4)\n"
    "#define get_global_id(d) (get_global_id(d) + get_work_dim() / 4)\n"
    "#endif\n";

// A script's kernel is in no family.
bool is_pinions(const KernelSource& source) {
    return !source.family.empty();
}

/// The threads that build for the whole process. They are detached, because a forked child could
/// not join them.
class Builders {
public:
    /// Never destroyed: a thread's last act is to use it.
    static Builders& of_process() {
        static auto& builders = *new Builders;
        return builders;
    }

    /// Waits while all the cores are taken. Gives false if the system has no thread to spare.
    template <class Task>
    bool start(Task task) {
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return running_ < most_running_; });
        try {
            std::thread([this, task = std::move(task)]() mutable {
                std::exchange(task, {})();
                const std::lock_guard ending(mutex_);
                --running_;
                ended_.notify_all();
            }).detach();
        } catch (const std::system_error&) {
            return false;
        }
        ++running_;
        return true;
    }

    void wait_for_all() {
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return running_ == 0; });
    }

private:
    const unsigned most_running_ = std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
    std::mutex mutex_;
    std::condition_variable ended_;
    unsigned running_ = 0;
};

}  // namespace

std::string Compiler::options() const {
    // Warnings are off because PoCL prints their count on standard error.
    std::string options = "-cl-std=CL1.2 -w";
    if (device_.rounds_float32_division) {
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    return options;
}

std::string Compiler::program_text(const KernelSource& source, const Defines& defines) const {
    const std::string text = fmt::format("{}#define RECORDS_BY_VALUE {:d}\n{}{}#line 1 \"{}\"\n{}",
                                         preamble, device_.driver.takes_records, records_cl.text,
                                         defines.text(), source.file, source.text);
    return device_.driver.cuts_loops_short && is_pinions(source) ? with_loop_guards(text) : text;
}

const Kernel& Compiler::declare(const KernelSource& source, std::string_view name,
                                const Defines& defines) {
    std::string key = defines.text();
    key.append(source.file).append(" ").append(name);
    if (const auto found = kernels_.find(key); found != kernels_.end()) {
        return found->second;
    }
    if (is_pinions(source)) {
        vet(device_, source.family);
    }
    Program& program = programs_[defines.text() + std::string(source.file)];
    if (!program.handle) {
        program.text = program_text(source, defines);
    }
    auto& [kept_key, kernel] = *kernels_.try_emplace(std::move(key)).first;
    kernel = {.name = std::string(name), .generated = defines.generated()};
    const std::string_view kept_defines(kept_key.data(), defines.text().size());
    origins_.emplace(&kernel, Origin{kernel, program, source, kept_defines});
    return kernel;
}

const Kernel& Compiler::twin_for_pieces(const Kernel& kernel, std::size_t piece_items) {
    const Origin& origin = origins_.at(&kernel);
    Defines defines;
    defines.add("PIECE_ITEMS", fmt::format("{}UL", piece_items))
        .add(pieces_cl)
        .add(KernelSource{.text = origin.defines});
    const Kernel& twin = declare(origin.source, kernel.name, defines);
    complete(twin);
    return twin;
}

void Compiler::start(const Kernel& kernel) {
    Program& program = origins_.at(&kernel).program;
    if (program.handle || program.building.valid()) {
        return;
    }
    // It may outlast this compiler, so it has copies of all that it needs. Settings and statistics
    // are each thread's own.
    std::packaged_task<Built()> task([context = context_, &device = device_, text = program.text,
                                      options = options(), chosen = settings()] {
        try {
            adopt_settings(chosen);
            Handle<cl_program> handle = build_program(context, device, text, options);
            return Built{std::move(handle), stats().cache_hits > 0};
        } catch (const std::exception&) {
            return Built{};
        }
    });
    std::future<Built> building = task.get_future();
    if (Builders::of_process().start(std::move(task))) {
        program.building = std::move(building);
    }
}

bool Compiler::is_building(const Kernel& kernel) const {
    if (kernel.handle) {
        return false;
    }
    const std::future<Built>& building = origins_.at(&kernel).program.building;
    return building.valid() &&
           building.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void Compiler::complete(const Kernel& kernel) {
    if (kernel.handle) {
        return;
    }
    const Origin& origin = origins_.at(&kernel);
    Program& program = origin.program;
    if (program.building.valid()) {
        if (const Built built = program.building.get(); built.handle) {
            program.handle = built.handle;
            ++(built.is_from_cache ? stats().cache_hits : stats().builds);
        }
    }
    if (!program.handle) {
        program.handle = build_program(context_, device_, program.text, options());
    }
    std::string().swap(program.text);

    Handle<cl_kernel> handle =
        create("clCreateKernel", clCreateKernel, program.handle.get(), kernel.name.c_str());
    origin.kernel.max_group_size = largest_group_of(handle.get(), device_);
    origin.kernel.handle = std::move(handle);
}

void wait_for_builds() {
    if (!in_forked_child()) {
        Builders::of_process().wait_for_all();
    }
}

}  // namespace pinion
