#include "io/scan/pairs.hpp"

#include "base/system_files.hpp"
#include "io/extension.hpp"

namespace pinion {
namespace {

std::string without_gz(const std::string& path) {
    return extension_of(path) == ".gz" ? path.substr(0, path.size() - 3) : path;
}

/// The likeliest first.
Texts names_beside(const std::string& path, std::string_view extension) {
    const std::string plain = without_gz(path);
    const std::string own = extension_of(plain);
    const std::string stem = plain.substr(0, plain.size() - own.size());
    Texts extensions(2, std::string(extension));
    for (char& c : extensions[plain.ends_with(own) ? 1 : 0]) {
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    Texts names;
    for (const std::string& packing : Texts{path.substr(plain.size()), "", ".gz", ".GZ"}) {
        for (const std::string& spelling : extensions) {
            names.push_back(fmt::format("{}{}{}", stem, spelling, packing));
        }
    }
    return names;
}

}  // namespace

bool FilePair::names_samples(const std::string& path) const {
    return extension_of(without_gz(path)) == samples;
}

std::string FilePair::samples_path(const InputFile& header_file, const ImageChoice& choice) const {
    const std::optional<std::string> path =
        choice.samples_path ? choice.samples_path : find_beside(header_file.path(), samples);
    if (!path) {
        throw missing_beside(header_file.path(), samples, "samples");
    }
    return *path;
}

std::optional<std::string> find_beside(const std::string& path, std::string_view extension) {
    for (const std::string& name : names_beside(path, extension)) {
        std::error_code unknown;
        if (std::filesystem::is_regular_file(system_path(name), unknown)) {
            return name;
        }
    }
    return std::nullopt;
}

Error missing_beside(const std::string& path, std::string_view extension, std::string_view what) {
    const auto name = system_path(names_beside(without_gz(path), extension)[0]).filename();
    return Error({"FILE", "MISSING"}, "it needs its {} beside it, in \"{}\", which may be gzipped",
                 what, path_string(name));
}

}  // namespace pinion
