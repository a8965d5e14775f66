#pragma once

#include <future>
#include <string>
#include <unordered_map>

#include "runtime/discovery.hpp"
#include "runtime/kernel.hpp"

namespace pinion {

/// The programs and kernels that one thread has asked of one device.
class Compiler {
public:
    Compiler(cl_context context, const DeviceInfo& device) : context_(context), device_(device) {}

    /// The kernel `name` of `source` with `defines` before it. It has no handle until `complete`.
    const Kernel& declare(const KernelSource& source, std::string_view name,
                          const Defines& defines);

    /// The same kernel, built for a launch that is sent in pieces; see pieces.cl.
    const Kernel& twin_for_pieces(const Kernel& kernel, std::size_t piece_items);

    /// Whether `declare` gave this kernel, which then lasts as long as the compiler.
    bool owns(const Kernel& kernel) const { return origins_.contains(&kernel); }

    /// Starts to build the kernel's program in another thread, unless that is done or under way.
    void start(const Kernel& kernel);

    /// Whether `complete` would have to wait for that thread.
    bool is_building(const Kernel& kernel) const;

    /// Gives the kernel its handle, building it here unless another thread has. So a build that
    /// failed there is tried again, and its error comes from this call.
    void complete(const Kernel& kernel);

private:
    struct Built {
        /// Empty if the build failed.
        Handle<cl_program> handle;
        bool is_from_cache = false;
    };

    struct Program {
        std::string text;
        std::future<Built> building;
        Handle<cl_program> handle;
    };

    struct Origin {
        Kernel& kernel;
        Program& program;
        KernelSource source;
        std::string_view defines;
    };

    std::string options() const;
    std::string program_text(const KernelSource& source, const Defines& defines) const;

    cl_context context_;
    const DeviceInfo& device_;
    std::unordered_map<std::string, Program> programs_;
    std::unordered_map<std::string, Kernel> kernels_;
    std::unordered_map<const Kernel*, Origin> origins_;
};

/// Waits until nothing is building in the background. A driver must not be unloaded before that.
void wait_for_builds();

}  // namespace pinion
