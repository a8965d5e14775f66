#include "runtime/drivers.hpp"

#include <bit>
#include <cstdlib>

#include "runtime/discovery.hpp"

namespace pinion {
namespace {

DriverTraits known_traits(const DeviceInfo& device) {
    const auto is_version = [&](std::string_view version) {
        return device.driver_version.starts_with(version);
    };
    if (device.platform_name == "NVIDIA CUDA") {
        return {.is_tested = true,
                .takes_records = true,
                .runs_ptx = true,
                .builds_in_background = true,
                .understates_groups = true};
    }
    if (device.platform_name == "Oclgrind") {
        return {.is_tested = true, .takes_records = true};
    }
    if (device.platform_name == "Portable Computing Language" && device.type_name() == "cpu") {
        return {.is_tested = is_version("3.1") || is_version("7.1"), .takes_records = true};
    }
    if (device.platform_name == "Intel(R) OpenCL" && device.type_name() == "cpu") {
        return {.is_tested = is_version("2026."), .takes_records = true};
    }
    if (device.name.starts_with("llvmpipe")) {
        const bool is_debians = is_version("22.3.");
        return {
            .is_tested = is_debians, .cuts_loops_short = true, .understates_groups = is_debians};
    }
    return {};
}

std::size_t launch_limit_variable(std::size_t by_default) {
    constexpr const char* name = "PINION_LAUNCH_LIMIT";
    const char* text = std::getenv(name);
    if (text == nullptr || *text == 0) {
        return by_default;
    }
    const std::size_t limit = std::strtoull(text, nullptr, 10);
    if (!std::has_single_bit(limit)) {
        throw Error({"VALUE", "SETTING"}, "bad {} {}: must be a power of two", name, quote(text));
    }
    return limit;
}

}  // namespace

DriverTraits traits_of_driver(const DeviceInfo& device) {
    DriverTraits traits = known_traits(device);
    traits.is_tested = !switch_variable("PINION_SELFTEST", !traits.is_tested);
    traits.runs_ptx = switch_variable("PINION_PTX", true) && traits.runs_ptx;
    traits.builds_in_background = switch_variable("PINION_BACKGROUND", traits.builds_in_background);
    traits.most_items_in_launch = launch_limit_variable(traits.most_items_in_launch);
    return traits;
}

bool switch_variable(const char* name, bool by_default) {
    const char* variable = std::getenv(name);
    const std::string_view setting = variable != nullptr ? variable : "";
    if (!setting.empty() && setting != "0" && setting != "1") {
        throw Error({"VALUE", "SETTING"}, "bad {} {}: must be 0 or 1", name, quote(setting));
    }
    return setting.empty() ? by_default : setting == "1";
}

}  // namespace pinion
