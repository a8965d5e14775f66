#include "runtime/build.hpp"

#include <algorithm>

#include "runtime/activity.hpp"
#include "runtime/build_notice.hpp"
#include "runtime/program_cache.hpp"

namespace pinion {
namespace {

Handle<cl_program> from_cache(cl_context context, cl_device_id device, const std::string& key,
                              const std::string& options) {
    const std::optional<std::string> binary = load_cached(key);
    if (!binary) {
        return {};
    }
    const std::size_t size = binary->size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary->data());
    Handle<cl_program> program(
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
    if (!program || clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) !=
                        CL_SUCCESS) {
        return {};
    }
    return program;
}

Handle<cl_program> from_source(cl_context context, cl_device_id device, const std::string& source,
                               const std::string& options) {
    const char* text = source.c_str();
    const std::size_t length = source.size();
    Handle<cl_program> program =
        create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1U, &text, &length);
    const cl_int status =
        clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    check_build(status, "clBuildProgram", program.get(), {&device, 1});
    return program;
}

}  // namespace

std::string build_log(cl_program program, cl_device_id device) {
    std::string log = query_text("clGetProgramBuildInfo", clGetProgramBuildInfo, program, device,
                                 CL_PROGRAM_BUILD_LOG);
    log.erase(log.find_last_not_of(" \n") + 1);
    return log;
}

void check_build(cl_int status, std::string_view call, cl_program program,
                 std::span<const cl_device_id> devices) {
    if (status == CL_SUCCESS) {
        return;
    }
    const Error error = driver_error(status, call);
    std::string message = error.what();
    for (cl_device_id device : devices) {
        try {
            const std::string log = build_log(program, device);
            if (message.find(log) == std::string::npos) {
                message += "\n" + log;
            }
        } catch (const Error&) {
            // A link that fails may leave no program to ask.
        }
    }
    throw Error::with_code(error.code(), message);
}

std::string program_binary(cl_program program, cl_device_id device,
                           std::span<const cl_device_id> built_for) {
    constexpr std::string_view call = "clGetProgramInfo";
    const auto devices =
        query_list<cl_device_id>(call, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const auto sizes =
        query_list<std::size_t>(call, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> destinations;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        binaries[i].resize(sizes[i]);
        destinations.push_back(binaries[i].data());
    }
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, destinations.size() * sizeof(char*),
                           destinations.data(), nullptr),
          call);
    // PoCL leaves out the devices that the program was not built for.
    const auto owners = binaries.size() == devices.size() ? std::span(devices) : built_for;
    const auto index =
        static_cast<std::size_t>(std::find(owners.begin(), owners.end(), device) - owners.begin());
    return index < binaries.size() ? binaries[index] : std::string();
}

Handle<cl_program> build_program(cl_context context, const DeviceInfo& device,
                                 const std::string& source, const std::string& options) {
    const std::string key = cache_key(device, source, options);
    if (Handle<cl_program> cached = from_cache(context, device.id, key, options)) {
        ++stats().cache_hits;
        return cached;
    }
    const BuildNotice notice(device);
    Handle<cl_program> program = from_source(context, device.id, source, options);
    ++stats().builds;
    if (!key.empty()) {
        store_cached(key, program_binary(program.get(), device.id, {&device.id, 1}));
    }
    return program;
}

}  // namespace pinion
