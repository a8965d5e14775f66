// Building, compiling and linking programs.

#include <algorithm>
#include <list>

#include "runtime/build.hpp"
#include "runtime/program_cache.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/opencl/program/compiler_options.hpp"
#include "tcl/opencl/program/program.hpp"

namespace pinion::tcl::opencl {
namespace {

// Arguments are checked and converted by their declared types, which drivers keep only if asked.
constexpr std::string_view keep_signatures = "-cl-kernel-arg-info";

// PoCL keeps paths in small arrays, which a longer name overruns.
constexpr std::size_t longest_header_name = 255;

/// The words of a build: `-devices` and `-headers` with their values, and the compiler's options.
struct Request {
    Request(Tcl_Interp* interp, const Devices& candidates, Words words, std::string_view call)
        : devices(candidates) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string_view word = text_of(words[i]);
            if (word != "-devices" && (word != "-headers" || call != "clCompileProgram")) {
                options.add(word);
            } else if (++i == words.size()) {
                throw Error({"USAGE"}, "value for {} missing", quote(word));
            } else if (word == "-headers") {
                headers = words[i];
            } else {
                devices = objects_of<DeviceObject>(interp, words[i]);
            }
        }
        // PoCL gives binaries in the order of the build, which must therefore be the program's.
        const Devices listed = std::exchange(devices, candidates);
        std::erase_if(devices,
                      [&](const Ref<DeviceObject>& one) { return !contains(listed, *one); });
        ids = ids_of(devices);
        if (devices.empty() || devices.size() != listed.size()) {
            throw driver_error(CL_INVALID_DEVICE, call,
                               "-devices must list some of the program's devices, each once");
        }
    }

    cl_uint count() const { return static_cast<cl_uint>(ids.size()); }

    std::string compiler_text() const {
        const std::string& text = options.text();
        return text.empty() ? std::string(keep_signatures)
                            : fmt::format("{} {}", keep_signatures, text);
    }

    Devices devices;
    std::vector<cl_device_id> ids;
    CompilerOptions options;
    Obj headers;
};

/// Forgets any earlier build, with a new object of the driver: PoCL cannot build a binary twice.
void start_again(Program& program, std::string_view call) {
    if (program.needs_no_build) {
        throw driver_error(CL_INVALID_OPERATION, call, "the program has no source or binary");
    }
    if (program.open_kernels > 0) {
        throw driver_error(CL_INVALID_OPERATION, call, "one of the program's kernels is open");
    }
    if (!program.source.empty() && !program.targets.empty()) {
        program.program = program_from_source(*program.context, program.source);
        program.loaded.reset();
    } else if (!program.binaries.empty() && !program.targets.empty()) {
        program.program =
            program_from_binaries(*program.context, program.devices, program.binaries);
    }
    program.stage = Program::Stage::unbuilt;
}

/// Empty if the build is not to be cached. Drivers disagree on which binaries a program of several
/// devices or of a sub-device has.
std::string key_of(const Program& program, const Request& request) {
    const DeviceObject& device = program.context->first_device();
    if (program.source.empty() || program.context->devices.size() > 1 || device.parent ||
        request.options.has_aliases()) {
        return {};
    }
    return cache_key(device.info, program.source, request.compiler_text());
}

cl_int run_build(cl_program program, const Request& request) {
    return clBuildProgram(program, request.count(), request.ids.data(),
                          request.compiler_text().c_str(), nullptr, nullptr);
}

bool load_from_cache(Program& program, const Request& request, const std::string& key) {
    const std::optional<std::string> cached = load_cached(key);
    if (!cached) {
        return false;
    }
    try {
        Binary binary = Binary::parse(*cached);
        Handle<cl_program> loaded =
            program_from_binaries(*program.context, request.devices, {&binary, 1});
        check(run_build(loaded.get(), request), "clBuildProgram");
        binary.code = {};
        program.program = std::move(loaded);
        program.loaded = std::move(binary);
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

void build(Tcl_Interp* interp, Program& program, Words words) {
    constexpr std::string_view call = "clBuildProgram";
    const Request request(interp, program.devices, words, call);
    const std::string key = key_of(program, request);
    start_again(program, call);
    program.targets = request.devices;
    if (load_from_cache(program, request, key)) {
        ++stats().cache_hits;
        program.stage = Program::Stage::executable;
        return;
    }
    check_build(run_build(program.get(), request), call, program.get(), request.ids);
    program.stage = Program::Stage::executable;
    stats().builds += program.source.empty() ? 0 : 1;
    if (!key.empty()) {
        try {
            store_cached(key, program.binary_of(*request.devices.front()).serialize());
        } catch (const Error&) {
            // Trouble with the cache never fails a build.
        }
    }
}

void compile(Tcl_Interp* interp, Program& program, Words words) {
    constexpr std::string_view call = "clCompileProgram";
    const Request request(interp, program.devices, words, call);
    if (!program.binaries.empty()) {
        throw driver_error(CL_INVALID_OPERATION, call, "the program is a binary");
    }
    const Words pairs = request.headers ? items_of(request.headers.get()) : Words();
    if (pairs.size() % 2 != 0) {
        throw Error({"VALUE", "LIST"}, "-headers takes pairs of a name and a text");
    }
    std::vector<Handle<cl_program>> owners;
    std::vector<cl_program> headers;
    std::list<std::string> name_texts;
    std::vector<const char*> names;
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
        // Drivers write each header to a file of that name.
        const std::string_view name = text_of(pairs[i]);
        if (name.empty() || name.size() > longest_header_name || name.starts_with('/') ||
            name.find("..") != std::string_view::npos) {
            throw Error({"FILE", "PATH"},
                        "bad header name {}: must be a short relative path without ..",
                        quote(name));
        }
        owners.push_back(
            program_from_source(*program.context, utf8_of(text_of(pairs[i + 1])) + "\n"));
        headers.push_back(owners.back().get());
        names.push_back(name_texts.emplace_back(utf8_of(name)).c_str());
    }
    start_again(program, call);
    program.targets = request.devices;
    const cl_int status = clCompileProgram(
        program.get(), request.count(), request.ids.data(), request.compiler_text().c_str(),
        static_cast<cl_uint>(headers.size()), headers.empty() ? nullptr : headers.data(),
        names.empty() ? nullptr : names.data(), nullptr, nullptr);
    check_build(status, call, program.get(), request.ids);
    program.stage = Program::Stage::compiled;
}

Obj link(Tcl_Interp* interp, const Ref<Context>& context, const std::vector<Ref<Program>>& parts,
         Words words) {
    constexpr std::string_view call = "clLinkProgram";
    if (parts.empty()) {
        throw driver_error(CL_INVALID_VALUE, call, "there is no program to link");
    }
    const Request request(interp, context->devices, words, call);
    std::vector<cl_program> inputs;
    for (const Ref<Program>& part : parts) {
        context->require_same(*part->context, *part, call);
        if (part->stage != Program::Stage::compiled) {
            throw driver_error(CL_INVALID_OPERATION, call,
                               "each program must be compiled, or be a library");
        }
        inputs.push_back(part->get());
    }
    cl_int status = CL_SUCCESS;
    const std::string& options = request.options.text();
    const auto run_link = [&](const std::string& text) {
        return Handle<cl_program>(clLinkProgram(context->get(), request.count(), request.ids.data(),
                                                text.c_str(), static_cast<cl_uint>(inputs.size()),
                                                inputs.data(), nullptr, nullptr, &status));
    };
    // PoCL forgets the signatures unless its linker gets this too; others may refuse it there.
    Handle<cl_program> linked = run_link(request.compiler_text());
    if (status != CL_SUCCESS) {
        linked = run_link(options);
    }
    check_build(status, call, linked.get(), request.ids);

    const auto program = make_ref<Program>(context, request.devices, std::move(linked));
    const bool is_library = options.find("-create-library") != std::string::npos;
    program->targets = request.devices;
    program->stage = is_library ? Program::Stage::compiled : Program::Stage::executable;
    program->needs_no_build = true;
    return program->handle(interp);
}

}  // namespace pinion::tcl::opencl
