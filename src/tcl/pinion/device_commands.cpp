#include <algorithm>

#include "tcl/pinion/device_commands.hpp"

#include "base/error.hpp"
#include "base/system.hpp"
#include "runtime/current_device.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/settings.hpp"
#include "runtime/warm_up.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/registry.hpp"

namespace pinion::tcl {
namespace {

Obj describe_as_dict(const DeviceInfo& device) {
    return ListBuilder()
        .put("index", result_of(&device - all_devices().data()))
        .put("name", make_text_from_utf8(device.name))
        .put("type", make_text(device.type_name()))
        .put("vendor", make_text_from_utf8(device.vendor))
        .put("platform", make_text_from_utf8(device.platform_name))
        .put("version", make_text_from_utf8(device.version))
        .put("driver_version", make_text_from_utf8(device.driver_version))
        .put("compute_units", result_of(device.compute_units))
        .put("memory", result_of(device.memory))
        .put("max_allocation", result_of(device.max_allocation))
        .put("float64", result_of(device.has_float64))
        .list();
}

Obj devices() {
    ListBuilder list;
    for (const DeviceInfo& device : all_devices()) {
        list.add(describe_as_dict(device));
    }
    return list.list();
}

Obj device(std::optional<std::string_view> which) {
    const Device* chosen = which ? &select_device(*which) : find_current_device();
    return chosen != nullptr ? describe_as_dict(chosen->info()) : ListBuilder().list();
}

Obj with_device(Tcl_Interp* interp, std::string_view which, Tcl_Obj* script) {
    check_stack();
    const DeviceScope scope(&open_device(find_device(which)));
    end_warm_up();
    check_tcl(evaluate_script(interp, script));
    return Tcl_GetObjResult(interp);
}

struct Setting {
    std::string_view option;
    Obj (*read)();
    void (*write)(Settings& changed, std::string_view option, Tcl_Obj* value);
};

template <std::int64_t Settings::*Count, std::int64_t Least>
constexpr Setting count_setting(std::string_view name) {
    return {name, [] { return make_integer(settings().*Count); },
            [](Settings& changed, std::string_view option, Tcl_Obj* value) {
                const std::int64_t count = integer_of(value);
                if (count < Least) {
                    throw Error({"VALUE", "SETTING"}, "bad {} \"{}\": must be {} or more", option,
                                count, Least);
                }
                changed.*Count = count;
            }};
}

Obj read_cache_folder() {
    return make_text_from_path(settings().cache_folder);
}

void write_cache_folder(Settings& changed, std::string_view /*option*/, Tcl_Obj* value) {
    changed.cache_folder = text_of(value).empty() ? "" : native_path_of(value);
}

Obj read_disabled() {
    ListBuilder names;
    for (std::size_t i = 0; i < mechanism_names.size(); ++i) {
        if (!is_enabled(static_cast<Mechanism>(i))) {
            names.add(make_text(mechanism_names[i]));
        }
    }
    return names.list();
}

void write_disabled(Settings& changed, std::string_view option, Tcl_Obj* value) {
    changed.disabled = 0;
    for (Tcl_Obj* name : items_of(value)) {
        const auto* found = std::ranges::find(mechanism_names, text_of(name));
        if (found == mechanism_names.end()) {
            throw Error({"VALUE", "SETTING"}, "bad {} {}: must be {}", option, quote(text_of(name)),
                        list_choices({mechanism_names.begin(), mechanism_names.end()}));
        }
        changed.disabled |= std::int64_t{1} << (found - mechanism_names.begin());
    }
}

constexpr Setting all_settings[] = {
    {"-cachedir", read_cache_folder, write_cache_folder},
    count_setting<&Settings::cache_limit, 0>("-cachelimit"),
    {"-disable", read_disabled, write_disabled},
    count_setting<&Settings::file_limit, 0>("-filelimit"),
    count_setting<&Settings::host_limit, 0>("-hostlimit"),
    count_setting<&Settings::loop_limit, 0>("-looplimit"),
    count_setting<&Settings::memory_limit, -1>("-memorylimit"),
    count_setting<&Settings::pool_limit, -1>("-poollimit"),
    count_setting<&Settings::warm_up, 0>("-warmup"),
};

const Setting& find_setting(Tcl_Obj* word) {
    std::vector<std::string_view> options;
    for (const Setting& setting : all_settings) {
        if (setting.option == text_of(word)) {
            return setting;
        }
        options.push_back(setting.option);
    }
    throw Error({"USAGE"}, "bad option {}: must be {}", quote(text_of(word)),
                list_choices(options));
}

Obj configure(Words words) {
    if (words.size() == 1) {
        return find_setting(words[0]).read();
    }
    if (words.size() % 2 != 0) {
        throw Error({"USAGE"}, "value for {} missing", quote(text_of(words.back())));
    }
    ListBuilder result;
    if (words.empty()) {
        for (const Setting& setting : all_settings) {
            result.put(setting.option, setting.read());
        }
        return result.list();
    }
    Settings changed = settings();
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const Setting& setting = find_setting(words[i]);
        setting.write(changed, setting.option, words[i + 1]);
    }
    // A pool hands out the blocks that it has kept without looking at the limits again.
    if (changed.pool_limit != settings().pool_limit ||
        changed.memory_limit != settings().memory_limit) {
        trim_pools();
    }
    settings() = changed;
    return result.list();
}

void synchronize() {
    spend_warm_up_on_wait();
    finish_devices();
}

Obj statistics(std::optional<std::string_view> action) {
    if (action && *action != "reset") {
        throw Error({"USAGE"}, "bad option {}: must be reset", quote(*action));
    }
    // A script that counts the device's work is to find it there, with its builds.
    end_warm_up();
    flush_devices();
    sweep_registry();
    const Stats totals = stats();
    if (action) {
        stats() = {.bytes_live = totals.bytes_live,
                   .bytes_peak = totals.bytes_live,
                   .bytes_pooled = totals.bytes_pooled};
    }
    return ListBuilder()
        .put("launches", make_integer(totals.launches))
        .put("builds", make_integer(totals.builds))
        .put("cache_hits", make_integer(totals.cache_hits))
        .put("uploads", make_integer(totals.uploads))
        .put("downloads", make_integer(totals.downloads))
        .put("bytes_uploaded", make_integer(totals.bytes_uploaded))
        .put("bytes_downloaded", make_integer(totals.bytes_downloaded))
        .put("bytes_live", make_integer(totals.bytes_live))
        .put("bytes_peak", make_integer(totals.bytes_peak))
        .put("bytes_pooled", make_integer(totals.bytes_pooled))
        .list();
}

constexpr Subcommand device_commands[] = {
    subcommand<devices>("devices", ""),
    subcommand<device>("device", "?which?"),
    subcommand<with_device>("with_device", "which script"),
    subcommand<configure>("configure", "?-option? ?value -option value ...?"),
    subcommand<synchronize>("sync", ""),
    subcommand<statistics>("stats", "?reset?"),
};

}  // namespace

void install_device_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion", device_commands);
}

}  // namespace pinion::tcl
