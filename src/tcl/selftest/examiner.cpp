#include "tcl/selftest/examiner.hpp"

#include <algorithm>
#include <complex>
#include <optional>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/scope_exit.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/settings.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/packages.hpp"
#include "tcl/selftest/checks.hpp"

namespace pinion::tcl::selftest {
namespace {

// Of the largest value. A float32 has seven digits, and a sum in another order loses some.
constexpr double tolerance_in_float32 = 5e-5;
constexpr double tolerance_in_float64 = 1e-6;

constexpr int stack_bytes = 8 << 20;

using Number = std::complex<double>;

std::vector<Number> numbers_of(const Array& array) {
    const Array wide = dense_on_host(cast(array, DType::complex128));
    const auto* first = wide.host_data<Number>();
    return {first, first + wide.size()};
}

/// Empty if they agree.
std::string difference_between(const Array& expected, const Array& found, double may_differ) {
    if (expected.type() != found.type() || expected.shape() != found.shape()) {
        return fmt::format("gives {} {}, not {} {}", describe(found.shape()), name_of(found.type()),
                           describe(expected.shape()), name_of(expected.type()));
    }
    const std::vector<Number> right = numbers_of(expected);
    const std::vector<Number> given = numbers_of(found);
    double allowed = 0;
    if (!is_exact(expected.type())) {
        for (const Number& number : right) {
            allowed = std::max(allowed, std::abs(number));
        }
        allowed *= needs_float64(expected.type()) ? tolerance_in_float64 : tolerance_in_float32;
    }
    std::vector<std::size_t> wrong;
    for (std::size_t i = 0; i < right.size(); ++i) {
        if (!(std::abs(given[i] - right[i]) <= allowed)) {
            wrong.push_back(i);
        }
    }
    if (static_cast<double>(wrong.size()) <= may_differ * static_cast<double>(right.size())) {
        return "";
    }
    return fmt::format("{} of {} elements differ; element {} is {:.7g}, not {:.7g}", wrong.size(),
                       right.size(), wrong[0], given[wrong[0]].real(), right[wrong[0]].real());
}

// For an error that the device's run has and the host's has not. Garbage can cause one too.
Finding::Kind kind_of_failure(const Error& error) {
    const auto has = [&](std::string_view word) {
        return std::ranges::count(error.code(), word) > 0;
    };
    if (has("BUILD_PROGRAM_FAILURE") || has("FEATURE")) {
        return Finding::Kind::refused;
    }
    return has("MEMORY") || has("LIBRARY") ? Finding::Kind::unchecked : Finding::Kind::wrong;
}

/// One family's checks, as the thread that runs them sees them.
class Examination {
public:
    Examination(const DeviceInfo& device, std::string_view family)
        : device_(device), family_(family) {
        settings_.warm_up = 0;
        settings_.cache_folder = settings().cache_folder;
        settings_.cache_limit = settings().cache_limit;
    }

    Finding run_in_new_thread() {
        Tcl_ThreadId thread = nullptr;
        if (Tcl_CreateThread(&thread, start, this, stack_bytes, TCL_THREAD_JOINABLE) != TCL_OK) {
            throw Error({"DEVICE", "FEATURE"},
                        "Tcl has no thread in which to test the driver of {}; PINION_SELFTEST=0 "
                        "uses it untested",
                        device_.name);
        }
        int status = 0;
        Tcl_JoinThread(thread, &status);
        return finding_;
    }

private:
    static Tcl_ThreadCreateType start(ClientData data) {
        auto& examination = *static_cast<Examination*>(data);
        try {
            examination.run();
        } catch (const std::exception& error) {
            examination.note(Finding::Kind::unchecked, "preparing", error.what());
        }
        Tcl_FinalizeThread();
        TCL_THREAD_CREATE_RETURN;
    }

    void run() {
        adopt_settings(settings_);
        observe_families([&](std::string_view family) {
            if (family == family_) {
                finding_.kind = std::max(finding_.kind, Finding::Kind::right);
            }
        });
        interp_ = Tcl_CreateInterp();
        const ScopeExit deletion([&] { Tcl_DeleteInterp(interp_); });
        prepare_interpreter(interp_);
        install_pinion(interp_);
        const DeviceScope scope(&open_device(device_));
        work_on_host(true);
        evaluate_or_throw(make_text(preparation()));
        for (const Check& check : all_checks()) {
            if (check.family == family_) {
                run(check);
            }
        }
    }

    void run(const Check& check) {
        std::optional<Array> expected;
        try {
            expected = result_of(check, true);
            const Array found = result_of(check, false);
            work_on_host(true);
            const std::string difference = difference_between(*expected, found, check.may_differ);
            if (!difference.empty()) {
                note(Finding::Kind::wrong, check.script, difference);
            }
        } catch (const Error& error) {
            note(expected ? kind_of_failure(error) : Finding::Kind::unchecked, check.script,
                 error.what());
        }
    }

    Array result_of(const Check& check, bool on_host) {
        work_on_host(on_host);
        const std::array words{make_text("pinion::vexpr"), make_text(check.script)};
        return to_host(array_of(evaluate_or_throw(make_list(words))));
    }

    static void work_on_host(bool on_host) {
        const std::int64_t limit = on_host ? std::int64_t{1} << 40 : 0;
        settings().host_limit = limit;
        settings().loop_limit = limit;
    }

    Tcl_Obj* evaluate_or_throw(const Obj& script) {
        if (evaluate_script(interp_, script.get()) != TCL_OK) {
            std::vector<std::string> code;
            for (Tcl_Obj* word :
                 items_of(Tcl_GetVar2Ex(interp_, "errorCode", nullptr, TCL_GLOBAL_ONLY))) {
                code.emplace_back(text_of(word));
            }
            throw Error::with_code(std::move(code), Tcl_GetStringResult(interp_));
        }
        return Tcl_GetObjResult(interp_);
    }

    void note(Finding::Kind kind, std::string_view subject, std::string_view what) {
        finding_.kind = std::max(finding_.kind, kind);
        finding_.details += fmt::format("\n    {}: {}", subject, what);
    }

    const DeviceInfo& device_;
    std::string_view family_;
    Settings settings_;
    Tcl_Interp* interp_ = nullptr;
    Finding finding_{Finding::Kind::unused};
};

}  // namespace

Finding examine(const DeviceInfo& device, std::string_view family) {
    check_not_forked();
    return Examination(device, family).run_in_new_thread();
}

}  // namespace pinion::tcl::selftest
