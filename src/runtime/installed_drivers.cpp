#include "runtime/installed_drivers.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <vector>

#include "base/file.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

struct InstalledDriver {
    std::string library;
    /// The file or the variable that names it.
    std::string source;
    /// Why that file could not be read.
    std::string failure;
};

InstalledDriver read_icd_file(const std::filesystem::path& path) {
    InstalledDriver driver{.source = path_string(path)};
    try {
        const std::string text = read_file(driver.source);
        driver.library = text.substr(0, text.find_first_of("\r\n"));
    } catch (const Error& error) {
        driver.failure = error.what();
    }
    return driver;
}

// OCL_ICD_VENDORS names another folder of .icd files, one such file, or one library.
std::vector<InstalledDriver> drivers_of_vendors() {
    constexpr const char* variable = "OCL_ICD_VENDORS";
    const std::filesystem::path folder =
        system_path(path_variable("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
    const std::string named = path_variable(variable).value_or("");
    const std::filesystem::path chosen = named.empty() ? folder : system_path(named);
    std::error_code ignored;
    if (chosen.extension() == ".icd") {
        const bool is_in_folder = std::filesystem::exists(folder / chosen, ignored);
        return {read_icd_file(is_in_folder ? folder / chosen : chosen)};
    }
    if (std::filesystem::is_regular_file(chosen, ignored)) {
        return {{named, variable}};
    }
    std::vector<InstalledDriver> drivers;
    for (const auto& entry : std::filesystem::directory_iterator(chosen, ignored)) {
        if (entry.path().extension() == ".icd") {
            drivers.push_back(read_icd_file(entry.path()));
        }
    }
    std::ranges::sort(drivers, {}, &InstalledDriver::source);
    return drivers;
}

std::vector<InstalledDriver> installed_drivers() {
    constexpr const char* variable = "OCL_ICD_FILENAMES";
    std::vector<InstalledDriver> drivers = drivers_of_vendors();
    constexpr char separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';
    std::istringstream libraries(path_variable(variable).value_or(""));
    for (std::string library; std::getline(libraries, library, separator);) {
        drivers.push_back({library, variable});
    }
    return drivers;
}

// Empty if it loads.
std::string failure_of(const InstalledDriver& driver) {
    if (!driver.failure.empty()) {
        return driver.failure;
    }
    if (driver.library.empty()) {
        return "no library is named";
    }
    void* library = load_library_file(driver.library);
    if (library == nullptr) {
        return library_failure();
    }
    const bool is_driver = find_symbol(library, "clGetExtensionFunctionAddress") != nullptr;
    return is_driver ? "" : "it is not an OpenCL driver";
}

}  // namespace

std::string describe_unloadable_drivers() {
    std::string lines;
    for (const InstalledDriver& driver : installed_drivers()) {
        if (const std::string failure = failure_of(driver); !failure.empty()) {
            const std::string name = driver.library.empty() ? "" : " " + driver.library;
            lines +=
                fmt::format("\nthe driver{} of {} does not load: {}", name, driver.source, failure);
        }
    }
    return lines;
}

void warn_of_unloadable_drivers(std::size_t platforms_found) {
    if (!standard_error_is_terminal() || installed_drivers().size() <= platforms_found) {
        return;
    }
    if (const std::string lines = describe_unloadable_drivers(); !lines.empty()) {
        std::fputs(fmt::format("pinion: {}\n", lines.substr(1)).c_str(), stderr);
    }
}

}  // namespace pinion
