#include "runtime/program_cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "base/file.hpp"
#include "base/system_files.hpp"
#include "runtime/activity.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// Sealed bytes are the magic, the payload, and a trailer of length and checksum in hexadecimal.
constexpr std::string_view seal_magic = "PINIONB1";

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string trailer(std::string_view payload) {
    return fmt::format("{:016x}{}", payload.size(), digest(payload));
}

std::string cache_path(const std::string& key) {
    return settings().cache_folder + "/" + key;
}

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
    if (status != CL_SUCCESS) {
        const Error error = driver_error(status, "clBuildProgram");
        throw Error::with_code(
            error.code(), fmt::format("{}\n{}", error.what(), build_log(program.get(), device)));
    }
    return program;
}

}  // namespace

std::string seal(std::string_view payload) {
    return std::string(seal_magic).append(payload).append(trailer(payload));
}

bool looks_sealed(std::string_view bytes) {
    return bytes.starts_with(seal_magic) || seal_magic.starts_with(bytes);
}

std::optional<std::string_view> unseal(std::string_view bytes) {
    const std::size_t wrapping = seal({}).size();
    if (bytes.size() < wrapping || !bytes.starts_with(seal_magic)) {
        return std::nullopt;
    }
    const std::string_view payload = bytes.substr(seal_magic.size(), bytes.size() - wrapping);
    if (!bytes.ends_with(trailer(payload))) {
        return std::nullopt;
    }
    return payload;
}

bool includes_files(std::string_view source) {
    constexpr std::string_view word = "include";
    for (std::size_t at = source.find(word); at != std::string_view::npos;
         at = source.find(word, at + 1)) {
        // The word is also plain English, so it counts only after a "#" on its line.
        const std::size_t before = source.find_last_of("#\n", at);
        if (before != std::string_view::npos && source[before] == '#') {
            return true;
        }
    }
    return false;
}

std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options) {
    if (settings().cache_folder.empty() || includes_files(source) ||
        options.find("-include") != std::string_view::npos) {
        return {};
    }
    std::string identity;
    for (const std::string_view part : std::initializer_list<std::string_view>{
             PINION_VERSION, device.platform_name, device.platform_version, device.name,
             device.version, device.driver_version, options, source}) {
        identity += fmt::format("{}:{}", part.size(), part);
    }
    return digest(identity);
}

std::optional<std::string> load_cached(const std::string& key) {
    if (key.empty()) {
        return std::nullopt;
    }
    try {
        const std::string bytes = read_file(cache_path(key));
        const std::optional<std::string_view> payload = unseal(bytes);
        return payload ? std::optional<std::string>(*payload) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void store_cached(const std::string& key, std::string_view payload) {
    if (key.empty() || payload.empty()) {
        return;
    }
    std::error_code ignored;
    std::filesystem::create_directories(system_path(settings().cache_folder), ignored);
    try {
        AtomicFile file(cache_path(key));
        file.write(seal(payload));
        file.commit();
    } catch (const Error&) {
        // The next run builds again.
    }
}

std::string build_log(cl_program program, cl_device_id device) {
    std::string log = query_text("clGetProgramBuildInfo", clGetProgramBuildInfo, program, device,
                                 CL_PROGRAM_BUILD_LOG);
    log.erase(log.find_last_not_of(" \n") + 1);
    return log;
}

std::string program_binary(cl_program program, cl_device_id device) {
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
    const auto index = static_cast<std::size_t>(std::find(devices.begin(), devices.end(), device) -
                                                devices.begin());
    return index < binaries.size() ? binaries[index] : std::string();
}

Handle<cl_program> build_program(cl_context context, const DeviceInfo& device,
                                 const std::string& source, const std::string& options) {
    const std::string key = cache_key(device, source, options);
    if (Handle<cl_program> cached = from_cache(context, device.id, key, options)) {
        ++stats().cache_hits;
        return cached;
    }
    Handle<cl_program> program = from_source(context, device.id, source, options);
    ++stats().builds;
    if (!key.empty()) {
        store_cached(key, program_binary(program.get(), device.id));
    }
    return program;
}

}  // namespace pinion
