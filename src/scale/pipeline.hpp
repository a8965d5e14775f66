#pragma once

// Applying a command to an array slab by slab, on one or more devices at once.

#include <list>
#include <vector>

#include "scale/lane.hpp"

namespace pinion::scale {

struct Job {
    /// Gives a result with a row for each row of `slab`, which holds `rows` of the whole. If it
    /// throws `PINION MEMORY`, it is tried again on fewer rows.
    std::function<Array(const Array& slab, Rows rows)> command;
    /// Hears how many of all the rows are done. It may throw to end the job.
    std::function<void(std::int64_t done, std::int64_t total)> progress;
    /// The rows on either side that the command needs to get a row right.
    std::int64_t halo = 0;
    /// The most rows that a slab has, beside its halo. By default, memory decides.
    std::optional<std::int64_t> tile;
    /// With none, the work stays on the host.
    std::vector<Device*> devices;
};

class Pipeline {
public:
    /// For a source of that form, which this and `processes` - 1 others share.
    Pipeline(const Job& job, const ArrayForm& form, std::int64_t processes = 1);

    /// The fewest rows that it puts in a whole slab on any device.
    std::int64_t slab_rows() const;

    /// Gives the sink the results for `rows`, and calls `on_done` with the count of each slab.
    void run(Source& source, Rows rows, Sink& sink,
             const std::function<void(std::int64_t)>& on_done);

private:
    struct Worker {
        Worker(Device* device, std::int64_t rows) : lane(device), slab_rows(rows) {}

        Lane lane;
        std::int64_t slab_rows;
        /// Whether memory is so short that it gives up overlap, and holds one slab at a time.
        bool is_cramped = false;
    };

    Worker* take_free_worker(const Sink& sink);
    std::optional<std::int64_t> start(Worker& worker, Source& source, Rows left, Sink& sink);
    Array compute(const Array& slab, Rows wide, Rows rows);
    bool is_busy() const;
    void wait_a_while() const;
    void collect(Sink& sink, const std::function<void(std::int64_t)>& on_done);

    const Job& job_;
    ArrayForm form_;
    /// The one that has waited longest for a slab is first.
    std::list<Worker> workers_;
    std::optional<DType> result_type_;
};

/// Runs the job on all of the source, and finishes the sink.
std::optional<Array> run_tiled(const Job& job, Source& source, Sink& sink);

}  // namespace pinion::scale
