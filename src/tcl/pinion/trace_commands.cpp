// `pinion::explain` and `pinion::profile`.

#include <algorithm>

#include "base/system.hpp"
#include "runtime/activity.hpp"
#include "runtime/current_device.hpp"
#include "runtime/warm_up.hpp"
#include "tcl/core/command.hpp"
#include "tcl/pinion/device_commands.hpp"
#include "tcl/pinion/scripts.hpp"

namespace pinion::tcl {
namespace {

// The script is `vexpr`'s if it parses as that, and otherwise Tcl's.
std::vector<TraceEntry> trace_of(Tcl_Interp* interp, Tcl_Obj* script) {
    check_stack();
    end_warm_up();
    // Earlier commands that are still held back are no part of the trace.
    finish_devices();
    const Trace trace;
    if (is_vexpr_script(script)) {
        run_vexpr(interp, script);
    } else {
        check_tcl(evaluate_script(interp, script));
    }
    return trace.entries();
}

std::string indented(std::string_view source) {
    std::string text;
    while (!source.empty()) {
        const std::string_view line = source.substr(0, source.find('\n'));
        text += fmt::format("    {}\n", line);
        source.remove_prefix(std::min(line.size() + 1, source.size()));
    }
    return text;
}

std::string explain(Tcl_Interp* interp, Tcl_Obj* script) {
    std::vector<TraceEntry> kernels;
    std::vector<std::size_t> counts;
    std::string text;
    for (const TraceEntry& entry : trace_of(interp, script)) {
        if (entry.kind == "loop" && text.find(entry.name + "\n") == std::string::npos) {
            text += entry.name + "\n";
        }
        if (entry.kind != "kernel") {
            continue;
        }
        const auto same = std::find_if(kernels.begin(), kernels.end(), [&](const TraceEntry& seen) {
            return seen.name == entry.name && seen.source == entry.source &&
                   seen.reason == entry.reason;
        });
        if (same != kernels.end()) {
            ++counts[static_cast<std::size_t>(same - kernels.begin())];
        } else {
            kernels.push_back(entry);
            counts.push_back(1);
        }
    }
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        text += fmt::format("kernel {}: {}, launched {} time{}, because {}\n{}", i + 1,
                            kernels[i].name, counts[i], counts[i] == 1 ? "" : "s",
                            kernels[i].reason, indented(kernels[i].source));
    }
    return kernels.empty() ? text + "no kernels: all of it ran on the host" : text;
}

Obj profile(Tcl_Interp* interp, Tcl_Obj* script) {
    ListBuilder list;
    for (const TraceEntry& entry : trace_of(interp, script)) {
        if (entry.kind == "loop") {
            continue;
        }
        const double rate =
            entry.seconds > 0 ? static_cast<double>(entry.bytes) / entry.seconds : 0;
        list.add(ListBuilder()
                     .put("kind", make_text(entry.kind))
                     .put("name", make_text(entry.name))
                     .put("ms", make_real(entry.seconds * 1e3))
                     .put("bytes", make_unsigned(entry.bytes))
                     .put("gb_per_s", make_real(rate * 1e-9))
                     .list());
    }
    return list.list();
}

constexpr Subcommand trace_commands[] = {
    subcommand<explain>("explain", "script"),
    subcommand<profile>("profile", "script"),
};

}  // namespace

void install_trace_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion", trace_commands);
}

}  // namespace pinion::tcl
