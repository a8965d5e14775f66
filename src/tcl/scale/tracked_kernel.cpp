#include "tcl/scale/tracked_kernel.hpp"

#include "base/error.hpp"
#include "base/scope_exit.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/variable_update.hpp"

namespace pinion::tcl {

void follow_kernel(scale::Tracker& tracker, Tcl_Interp* interp, Words words,
                   const std::function<bool(std::size_t)>& writes,
                   const std::function<void()>& run) {
    struct Output {
        Tcl_Obj* variable;
        std::optional<scale::Cut> cut;
    };
    const std::string name(text_of(words[0]));
    std::vector<Output> outputs;
    scale::Reach reach;
    bool involves_slab = false;
    for (std::size_t i = 1; i < words.size(); ++i) {
        // The kernel itself refuses an array in place of a variable's name.
        const bool is_output = writes(i - 1) && find_array(words[i]) == nullptr;
        const Obj value = is_output ? read_variable(interp, words[i]) : Obj(words[i]);
        const Array* array = find_array(value.get());
        const auto cut = array != nullptr ? tracker.find(*array) : std::nullopt;
        if (cut) {
            involves_slab = true;
            reach.join(cut->reach);
        }
        if (is_output) {
            outputs.push_back({words[i], cut});
        }
    }
    if (!involves_slab) {
        run();
        return;
    }
    for (const Output& output : outputs) {
        if (!output.cut || output.cut->kind != scale::Cut::Kind::part) {
            tracker.refuse(
                fmt::format("the kernel {} writes {}, which is not made from the slab or its shape",
                            name, quote(text_of(output.variable))));
        }
    }
    {
        tracker.set_trusting(true);
        const ScopeExit distrust([&] { tracker.set_trusting(false); });
        run();
    }
    reach.extend_by_kernel(name);
    for (const Output& output : outputs) {
        const Obj value = read_variable(interp, output.variable);
        if (const Array* array = find_array(value.get())) {
            tracker.note_change(name, *array, {output.cut->axis, reach});
        }
    }
}

}  // namespace pinion::tcl
