#include "scale/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "runtime/device_memory.hpp"

namespace pinion::scale {
namespace {

// Large enough to hide the cost of starting a slab. Larger ones only lengthen the first upload and
// the last download, which overlap with nothing.
constexpr std::size_t discrete_slab_bytes = std::size_t{32} << 20;
constexpr std::size_t shared_slab_bytes = std::size_t{8} << 20;

// Room for two inputs, three results and the command's own arrays, some of them of a wider type.
constexpr std::size_t slabs_in_free_memory = 16;

// A halo is moved and computed in vain, so it should be a small part of a slab.
constexpr std::int64_t rows_per_halo_row = 16;

// With fewer, a device that finished early would find nothing left to take.
constexpr std::int64_t least_slabs_per_worker = 4;

// The results that may wait in host memory for an earlier one, on a slower device.
constexpr std::size_t longest_backlog = 8;

std::int64_t choose_slab_rows(const Job& job, const ArrayForm& form, Device* device,
                              std::int64_t workers, std::int64_t halo) {
    const std::int64_t total = std::max<std::int64_t>(form.shape[0], 1);
    if (job.tile) {
        return std::min(*job.tile, total);
    }
    const auto rows_in = [&](std::size_t bytes) {
        return static_cast<std::int64_t>(bytes / std::max<std::size_t>(row_bytes(form), 1));
    };
    halo = std::min(halo, total);
    const bool is_discrete = device != nullptr && !device->info().shares_host_memory;
    std::int64_t rows = std::max(rows_in(is_discrete ? discrete_slab_bytes : shared_slab_bytes),
                                 rows_per_halo_row * halo);
    if (workers > 1) {
        const std::int64_t fewest = std::max<std::int64_t>(halo, 2);
        rows = std::min(rows, std::max(divide_up(total, least_slabs_per_worker * workers), fewest));
    }
    if (device != nullptr) {
        // Where the halo alone takes the whole allowance, a few rows more cost little memory and
        // save much time.
        const std::int64_t allowed = rows_in(free_memory(*device) / slabs_in_free_memory);
        rows = std::min(rows, std::max(allowed - 2 * halo, halo / 2));
    }
    return std::clamp<std::int64_t>(rows, 1, total);
}

/// Thrown where a slab turns out to need more rows than it has.
struct TooNarrow {};

/// Thrown where a slab runs out of memory, but an answer has fixed its rows.
struct TooLarge {
    std::int64_t rows;
};

bool is_out_of_memory(const Error& error) {
    return error.code() == std::vector<std::string>{"PINION", "MEMORY"};
}

}  // namespace

Pipeline::Pipeline(const Job& job, const ArrayForm& form, std::int64_t processes)
    : job_(job), form_(form), processes_(processes) {
    const std::vector<Device*> devices =
        job.devices.empty() ? std::vector<Device*>(1) : job.devices;
    for (Device* device : devices) {
        workers_.emplace_back(device);
    }
    set_halo(job.halo.value_or(0));
}

void Pipeline::set_halo(std::int64_t halo) {
    halo_ = halo;
    for (Worker& worker : workers_) {
        worker.slab_rows = choose_slab_rows(job_, form_, worker.lane.device(),
                                            processes_ * std::ssize(workers_), halo);
    }
}

// In VecTcl's dialect one row is no matrix, so a row that is left over takes the one before along.
Rows Pipeline::with_halo(Rows rows, const Worker& worker) const {
    Rows wide = rows.widened(halo_, form_.shape[0]);
    if (wide.count() == 1 && wide.first > first_row_ && worker.slab_rows > 1 && !job_.is_per_slab) {
        --wide.first;
    }
    return wide;
}

std::int64_t Pipeline::slab_rows() const {
    std::int64_t fewest = workers_.front().slab_rows;
    for (const Worker& worker : workers_) {
        fewest = std::min(fewest, worker.slab_rows);
    }
    return fewest;
}

Pipeline::Worker* Pipeline::take_free_worker(const Sink& sink) {
    auto chosen = workers_.end();
    // Another device may round otherwise, so work that must repeat stays where it began.
    const bool stays = job_.survey != nullptr && job_.survey->needs_same_slabs();
    for (auto worker = stays ? std::prev(workers_.end()) : workers_.begin();
         worker != workers_.end(); ++worker) {
        const bool is_free =
            worker->is_cramped ? worker->lane.load() == 0 : !worker->lane.is_full();
        if (is_free && (chosen == workers_.end() || worker->lane.load() < chosen->lane.load())) {
            chosen = worker;
        }
    }
    if (chosen == workers_.end() || sink.backlog() >= longest_backlog) {
        return nullptr;
    }
    workers_.splice(workers_.end(), workers_, chosen);
    return &*chosen;
}

std::optional<Array> Pipeline::compute(const Array& slab, const Place& place) {
    const auto [result, reach] = job_.command(slab, place);
    if (result && result->extent(0) != place.wide.count()) {
        throw Error({"VALUE", "SHAPE"},
                    "the command must give a row for each row of its slab, but gave shape {} for "
                    "shape {}",
                    describe(result->shape()), describe(slab.shape()));
    }
    reach.check_halo(job_.halo);
    if (reach.rows() > halo_) {
        set_halo(reach.rows());
        if (!place.has_halo(halo_)) {
            throw TooNarrow{};
        }
    }
    return result ? std::optional(rows_of(*result, place.own.from(place.wide.first)))
                  : std::nullopt;
}

// Gives the number of rows that it has started, or nothing if it is to try again with other sizes.
std::optional<std::int64_t> Pipeline::start(Worker& worker, Source& source, Rows left, Sink& sink) {
    const std::optional<Rows> fixed =
        job_.survey != nullptr ? job_.survey->fixed_slab(left.first) : std::nullopt;
    const Rows rows =
        fixed.value_or(Rows{left.first, left.first + std::min(worker.slab_rows, left.count())});
    const Rows wide = with_halo(rows, worker);
    // All the berths have one size, so that the pool can lend the same blocks again.
    const std::int64_t most_rows =
        std::min(rows.count() + 2 * std::min(halo_, form_.shape[0]), form_.shape[0]);
    const std::size_t next_bytes = rows.end < left.end && !worker.is_cramped
                                       ? static_cast<std::size_t>(most_rows) * row_bytes(form_)
                                       : 0;
    const auto on_slab = [&](const Array& slab) {
        return compute(slab, {rows, wide, form_.shape[0]});
    };
    try {
        if (!worker.lane.start(source, wide, on_slab, sink, rows, next_bytes)) {
            gathered_rows_ = rows.count();
        }
        return rows.count();
    } catch (const TooNarrow&) {
        return std::nullopt;
    } catch (const Error& error) {
        if (!is_out_of_memory(error)) {
            throw;
        }
        if (rows.count() <= 1 && worker.is_cramped) {
            throw error.within(fmt::format("even a slab of {} rows does not fit", wide.count()));
        }
        if (fixed && rows.count() > 1) {
            throw TooLarge{rows.count()};
        }
        worker.is_cramped = rows.count() <= 1;
        worker.slab_rows = divide_up(rows.count(), 2);
        return std::nullopt;
    }
}

bool Pipeline::is_busy() const {
    return std::any_of(workers_.begin(), workers_.end(),
                       [](const Worker& worker) { return worker.lane.load() > 0; });
}

// OpenCL cannot wait for whichever of several events comes first, least of all across drivers.
void Pipeline::wait_a_while() const {
    if (workers_.size() == 1) {
        workers_.front().lane.oldest().end.wait();
    } else {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

void Pipeline::collect(Sink& sink, const std::function<void(std::int64_t)>& on_done) {
    if (gathered_rows_ > 0) {
        on_done(std::exchange(gathered_rows_, 0));
    }
    for (Worker& worker : workers_) {
        Lane& lane = worker.lane;
        while (lane.load() > 0 && lane.oldest().end.is_reached()) {
            const Rows rows = lane.oldest().rows;
            sink.accept(rows, lane.oldest().room);
            lane.drop_oldest();
            on_done(rows.count());
        }
    }
}

void Pipeline::run(Source& source, Rows rows, Sink& sink,
                   const std::function<void(std::int64_t)>& on_done) {
    first_row_ = rows.first;
    // Even with no rows there is one slab, whose result tells the type of the whole.
    bool has_started = false;
    while (!has_started || rows.count() > 0 || is_busy()) {
        Worker* worker = !has_started || rows.count() > 0 ? take_free_worker(sink) : nullptr;
        if (worker == nullptr) {
            wait_a_while();
        } else if (const std::optional<std::int64_t> count = start(*worker, source, rows, sink)) {
            rows.first += *count;
            has_started = true;
        }
        collect(sink, on_done);
    }
}

std::optional<Array> run_tiled(Job job, Source& source, const OpenSink& open_sink) {
    const ArrayForm form = source.form();
    const std::int64_t total = form.shape[0];
    while (true) {
        try {
            const std::unique_ptr<Sink> sink = open_sink(total);
            Pipeline pipeline(job, form);
            do {
                std::int64_t done = 0;
                pipeline.run(source, {0, total}, *sink, [&](std::int64_t count) {
                    done += count;
                    job.progress(done, total);
                });
            } while (job.survey != nullptr && job.survey->end_pass(total));
            return sink->finish();
        } catch (const TooLarge& slab) {
            job.tile = divide_up(slab.rows, 2);
            *job.survey = {};
        }
    }
}

}  // namespace pinion::scale
