// `pinion::tiled`.

#include "tcl/scale/tiled_command.hpp"

#include <algorithm>
#include <filesystem>

#include "array/core/placement.hpp"
#include "base/bounds.hpp"
#include "base/system_files.hpp"
#include "io/slab_file.hpp"
#include "runtime/current_device.hpp"
#include "runtime/device_scope.hpp"
#include "scale/rounds.hpp"
#include "scale/tracker.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/data/file_series.hpp"
#include "tcl/scale/progress_bar.hpp"
#include "tcl/scale/ranks.hpp"

namespace pinion::tcl {
namespace {

using scale::Rows;

/// The words of a command, to which arguments are added.
class Prefix {
public:
    explicit Prefix(Tcl_Obj* list) {
        const Words words = items_of(list);
        words_.assign(words.begin(), words.end());
    }

    bool empty() const { return words_.empty(); }

    /// Gives whether it ended without an error. A `break` cancels the job, and `return` or a code
    /// of the user's own goes to the caller.
    bool call(Tcl_Interp* interp, std::initializer_list<Obj> arguments) const {
        std::vector<Tcl_Obj*> objects;
        for (const std::span<const Obj> part : {std::span(words_), std::span(arguments)}) {
            for (const Obj& word : part) {
                objects.push_back(word.get());
            }
        }
        // Without the flag, Tcl would make the text of the slab for `errorInfo`.
        const int code = Tcl_EvalObjv(interp, static_cast<Tcl_Size>(objects.size()), objects.data(),
                                      TCL_EVAL_NOERR);
        if (code == TCL_BREAK) {
            throw Error({"CANCELLED"}, "the tiled job was cancelled");
        }
        if (code != TCL_OK && code != TCL_ERROR && code != TCL_CONTINUE) {
            throw Unwind{code};
        }
        return code != TCL_ERROR;
    }

private:
    std::vector<Obj> words_;
};

[[noreturn]] void pass_error_on(Tcl_Interp* interp, std::string_view place) {
    Tcl_AppendObjToErrorInfo(interp, make_text(fmt::format("\n    ({})", place)).get());
    throw Unwind{};
}

bool ran_out_of_memory(Tcl_Interp* interp) {
    const Obj options = Tcl_GetReturnOptions(interp, TCL_ERROR);
    Tcl_Obj* code = nullptr;
    Tcl_DictObjGet(nullptr, options.get(), make_text("-errorcode").get(), &code);
    return code != nullptr && text_of(code) == "PINION MEMORY";
}

/// As `array_of`, which refuses what comes from a slab.
Array array_in(Tcl_Obj* object) {
    const Array* array = find_array(object);
    return array != nullptr ? *array : array_of(object);
}

/// What the command has left in the interpreter, after its call on those rows.
Obj take_result(Tcl_Interp* interp, bool succeeded, Rows rows) {
    if (!succeeded && !ran_out_of_memory(interp)) {
        pass_error_on(interp, fmt::format("slab of rows {} to {}", rows.first, rows.end - 1));
    }
    Obj result = Tcl_GetObjResult(interp);
    Tcl_ResetResult(interp);
    if (!succeeded) {
        throw Error({"MEMORY"}, "{}", text_of(result.get()));
    }
    return result;
}

Array array_in_result(const Obj& result) {
    try {
        return array_in(result.get());
    } catch (const Error& error) {
        throw error.within("the command's result");
    }
}

/// Whether the value comes from the slab, or is a list or a dict that holds what does.
bool holds_slab(scale::Tracker& tracker, Tcl_Obj* value) {
    if (const Array* array = find_array(value)) {
        return tracker.find(*array).has_value();
    }
    if (!is_cached_list(value) && value->typePtr != Tcl_GetObjType("dict")) {
        return false;
    }
    check_stack();
    // A copy, since reading a dict's items makes it a list.
    const Obj list = Tcl_DuplicateObj(value);
    const Words items = items_of(list.get());
    return std::any_of(items.begin(), items.end(),
                       [&](Tcl_Obj* item) { return holds_slab(tracker, item); });
}

/// Thrown to end a job whose result is made of answers alone, and so is the same for every slab.
struct Answered {
    Obj result;
};

scale::SlabResult follow_slab(Tcl_Interp* interp, const Prefix& command, const Array& slab,
                              const scale::Place& place, scale::Survey* survey) {
    // A view could not be told from the same view of the whole array, which the command may use.
    const Array own = slab.is_unique() ? slab : to_host(slab);
    std::optional<scale::Visit> visit;
    scale::Tracker tracker(own, survey != nullptr ? &visit.emplace(*survey, place) : nullptr);
    const bool succeeded = command.call(interp, {make_array(own)});
    if (const std::optional<scale::Reach> reach = visit ? visit->stop() : std::nullopt) {
        Tcl_ResetResult(interp);
        return {std::nullopt, *reach};
    }
    const Obj result = take_result(interp, succeeded, place.wide);
    if (visit && visit->has_answers() && place.own.first == 0 &&
        !holds_slab(tracker, result.get())) {
        tracker.check();
        throw Answered{result};
    }
    const Array rows = array_in_result(result);
    return {rows, tracker.finish(rows)};
}

std::vector<Device*> devices_of(Tcl_Obj* list) {
    if (list == nullptr) {
        Device* device = find_current_device();
        return device != nullptr ? std::vector{device} : std::vector<Device*>();
    }
    std::vector<Device*> devices;
    const auto add = [&](const DeviceInfo& info) {
        Device* device = &open_device(info);
        if (std::find(devices.begin(), devices.end(), device) == devices.end()) {
            devices.push_back(device);
        }
    };
    if (text_of(list) == "all") {
        for (const DeviceInfo& info : all_devices()) {
            if (info.is_usable()) {
                add(info);
            }
        }
        return devices;
    }
    for (Tcl_Obj* which : items_of(list)) {
        add(find_device(text_of(which)));
    }
    if (devices.empty()) {
        throw Error({"VALUE", "EMPTY"}, "-devices is empty: name at least one, or leave it out");
    }
    return devices;
}

scale::Job job_of(Tcl_Interp* interp, Tcl_Obj* command, const Options& options,
                  scale::Survey* survey) {
    scale::Job job;
    const Prefix prefix(command);
    if (prefix.empty()) {
        throw Error({"VALUE", "EMPTY"}, "the command is empty");
    }
    job.is_per_slab = options.get<bool>("-perslab").value_or(false);
    if (job.is_per_slab) {
        job.halo = 0;
        job.command = [=](const Array& slab, const scale::Place& place) {
            const bool succeeded = prefix.call(interp, {make_array(slab)});
            return scale::SlabResult{array_in_result(take_result(interp, succeeded, place.wide))};
        };
    } else {
        job.survey = survey;
        job.command = [=](const Array& slab, const scale::Place& place) {
            return follow_slab(interp, prefix, slab, place, survey);
        };
    }
    if (Tcl_Obj* word = options.find("-progress")) {
        job.progress = [interp, callback = Prefix(word)](std::int64_t done, std::int64_t total) {
            if (!callback.empty() &&
                !callback.call(interp, {make_integer(done), make_integer(total)})) {
                pass_error_on(interp, "-progress command");
            }
        };
    }
    if (Tcl_Obj* word = options.find("-halo")) {
        job.halo = check_at_least("-halo", integer_of(word), 0);
    }
    if (Tcl_Obj* word = options.find("-tile")) {
        job.tile = check_at_least("-tile", integer_of(word), 1);
    }
    job.devices = devices_of(options.find("-devices"));
    return job;
}

/// Where a job runs in the command of another, its array may be a part of that one's slab.
class Nesting {
public:
    explicit Nesting(Tcl_Obj* array) {
        const Array* found = array != nullptr ? find_array(array) : nullptr;
        cut_ = outer_ != nullptr && found != nullptr ? outer_->find(*found) : std::nullopt;
    }

    bool has_part() const { return cut_.has_value(); }

    void follow(scale::Job& job, const Options& options) {
        if (!cut_) {
            return;
        }
        if (cut_->kind != scale::Cut::Kind::part || cut_->axis != 0 || job.is_per_slab ||
            options.find("-output") != nullptr || options.get<bool>("-mpi").value_or(false)) {
            outer_->refuse("an inner tiled does more than work on the slab's rows");
        }
        // A halo that was given covers the command's kernels too.
        job.command = [this, command = job.command, halo = job.halo](const Array& slab,
                                                                     const scale::Place& place) {
            scale::SlabResult result = command(slab, place);
            const bool is_known = !result.reach.has_kernel();
            reach_ = std::max(reach_, is_known ? result.reach.rows() : halo.value_or(0));
            return result;
        };
    }

    Array noted(const Array& result) {
        if (!cut_) {
            return result;
        }
        cut_->reach.extend("tiled", reach_);
        return outer_->note("tiled", result, *cut_);
    }

private:
    scale::Tracker* outer_ = scale::Tracker::current();
    std::optional<scale::Cut> cut_;
    std::int64_t reach_ = 0;
};

/// `option` is -input or -output.
std::optional<SlabFile> file_of(const Options& options, const std::string& option) {
    Tcl_Obj* path = options.find(option);
    Tcl_Obj* name = options.find(option + "name");
    if (path == nullptr && name != nullptr) {
        throw Error({"USAGE"}, "{0}name needs {0}", option);
    }
    if (path == nullptr) {
        return std::nullopt;
    }
    return SlabFile{native_path_of(path),
                    name != nullptr ? std::optional(utf8_of(text_of(name))) : std::nullopt};
}

std::unique_ptr<scale::Source> source_of(Tcl_Obj* array, std::optional<SlabFile> file) {
    if (array != nullptr && file) {
        throw Error({"USAGE"}, "give an array or -input, not both");
    }
    if (array != nullptr) {
        const Array whole = array_in(array);
        return scale::array_source(whole, 0, whole.extent(0));
    }
    if (std::error_code unknown;
        file && std::filesystem::is_directory(system_path(file->path), unknown)) {
        file->folder_files = files_under(file->path);
    }
    return file ? scale::file_source(*file) : nullptr;
}

Obj run(Tcl_Interp* interp, Tcl_Obj* command, Tcl_Obj* array, const Options& options,
        scale::World* ranks) {
    Nesting nesting(array);
    scale::Survey survey;
    const bool sees_whole = ranks == nullptr && !nesting.has_part();
    scale::Job job = job_of(interp, command, options, sees_whole ? &survey : nullptr);
    nesting.follow(job, options);
    ProgressBar bar;
    if (!job.progress) {
        job.progress = [&](std::int64_t done, std::int64_t total) {
            if (ranks == nullptr || ranks->rank() == 0) {
                bar.show(done, total);
            }
        };
    }
    // Arrays of one shape may yet differ between ranks, so only that of rank 0 counts.
    const bool reads_array = ranks == nullptr || ranks->rank() == 0;
    const auto source = source_of(reads_array ? array : nullptr, file_of(options, "-input"));
    const auto open_sink = [&](std::int64_t rows) {
        std::optional<SlabFile> file = file_of(options, "-output");
        const bool compresses = options.get<bool>("-compress").value_or(false);
        if (!file && compresses) {
            throw Error({"USAGE"}, "-compress needs -output");
        }
        if (!file) {
            return scale::array_sink({0, rows});
        }
        file->compresses = compresses;
        file->source = source ? source->info() : std::nullopt;
        // The script may change its directory before the file is whole.
        file->path = path_string(std::filesystem::absolute(system_path(file->path)));
        return scale::file_sink(*file, rows);
    };
    if (ranks == nullptr && !source) {
        throw Error({"USAGE"}, "give an array or -input");
    }
    try {
        const std::optional<Array> result =
            ranks != nullptr ? scale::run_tiled(*ranks, job, source.get(), open_sink)
                             : scale::run_tiled(job, *source, open_sink);
        return result ? make_array(nesting.noted(*result)) : Obj();
    } catch (const Answered& answered) {
        if (options.find("-output") != nullptr) {
            throw Error({"USAGE"},
                        "the command gives an answer about the whole array, and no rows for "
                        "-output: leave that out, and save the result");
        }
        return answered.result;
    }
}

Obj tiled(Tcl_Interp* interp, Tcl_Obj* command, std::optional<Tcl_Obj*> array,
          const Options& options) {
    check_stack();
    const auto run_with = [&](scale::World* ranks) {
        return run(interp, command, array.value_or(nullptr), options, ranks);
    };
    if (options.get<bool>("-mpi").value_or(false)) {
        return collectively(interp, [&] { return run_with(&world()); });
    }
    return run_with(nullptr);
}

}  // namespace

void install_tiled_command(Tcl_Interp* interp) {
    create_command<tiled>(interp, "::pinion::tiled",
                          "command ?array? ?-halo rows? ?-devices list? ?-tile rows? "
                          "?-input file? ?-output file? ?-progress command? ?-mpi boolean? "
                          "?-perslab boolean? ?-inputname dataset? ?-outputname dataset? "
                          "?-compress boolean?");
}

}  // namespace pinion::tcl
