#include "tcl/selftest/selftest_command.hpp"

#include <algorithm>

#include "runtime/current_device.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/selftest/checks.hpp"
#include "tcl/selftest/examiner.hpp"

namespace pinion::tcl {
namespace {

// The report comes line by line, so that it shows where a driver has crashed or hung.
void print_line(Tcl_Interp* interp, const std::string& line) {
    const std::array words{make_text("::puts"), make_text_from_utf8(line)};
    check_tcl(evaluate_script(interp, make_list(words).get()));
    check_tcl(evaluate_script(interp, make_text("::flush stdout").get()));
}

std::string tcl_value(Tcl_Interp* interp, std::string_view script) {
    check_tcl(evaluate_script(interp, make_text(script).get()));
    return Tcl_GetStringResult(interp);
}

std::string describe_system(Tcl_Interp* interp) {
    const auto platform = [&](std::string_view key) {
        return tcl_value(interp, fmt::format("::set ::tcl_platform({})", key));
    };
    return fmt::format("Pinion {} in Tcl {}, on {} {} ({})", PINION_VERSION,
                       tcl_value(interp, "::info patchlevel"), platform("os"),
                       platform("osVersion"), platform("machine"));
}

std::string describe_for_report(const DeviceInfo& device) {
    return fmt::format(
        "Device: {} ({}; {})\n"
        "Driver: {} {} ({})\n"
        "Limits: {} units, {} MiB, groups of {} with {} KiB, {} float64",
        device.name, device.type_name(), device.version, device.platform_name,
        device.driver_version, device.platform_version, device.compute_units, device.memory >> 20,
        device.max_group_size, device.local_memory >> 10, device.has_float64 ? "with" : "no");
}

// A word names a family, or the folder of several.
std::vector<std::string_view> families_named(Words words) {
    std::vector<std::string_view> all;
    for (const selftest::Check& check : selftest::all_checks()) {
        if (all.empty() || all.back() != check.family) {
            all.push_back(check.family);
        }
    }
    std::vector<std::string_view> chosen;
    for (Tcl_Obj* word : words) {
        const std::string name(text_of(word));
        const auto is_named = [&](std::string_view family) {
            return family == name || family.starts_with(name + "/");
        };
        if (std::ranges::none_of(all, is_named)) {
            throw Error({"USAGE"}, "bad family {}: must be {}", quote(name), list_choices(all));
        }
        std::ranges::copy_if(all, std::back_inserter(chosen), is_named);
    }
    return words.empty() ? all : chosen;
}

std::int64_t run_selftest(Tcl_Interp* interp, Words words) {
    // In the order of Finding::Kind.
    constexpr std::array verdicts{"not used on this device", "ok", "FAILED", "not checked",
                                  "WRONG"};
    const std::vector<std::string_view> families = families_named(words);
    print_line(interp, describe_system(interp));
    const DeviceInfo& device = current_device().info();
    print_line(interp, describe_for_report(device) + describe_failed_drivers());
    std::int64_t faults = 0;
    for (const std::string_view family : families) {
        const auto [kind, details] = selftest::examine(device, family);
        faults += kind == Finding::Kind::refused || kind == Finding::Kind::wrong ? 1 : 0;
        print_line(interp, fmt::format("{:22}{}{}", family,
                                       verdicts.at(static_cast<std::size_t>(kind)), details));
    }
    return faults;
}

}  // namespace

void install_selftest_command(Tcl_Interp* interp) {
    create_command<run_selftest>(interp, "::pinion::selftest", "?family ...?");
}

}  // namespace pinion::tcl
