#pragma once

// Applying a command to an array slab by slab, on one or more devices at once.

#include <list>
#include <vector>

#include "scale/lane.hpp"
#include "scale/survey.hpp"

namespace pinion::scale {

struct SlabResult {
    /// Absent if the command has only gathered from the slab, for a question.
    std::optional<Array> array;
    Reach reach;
};

struct Job {
    /// Gives a result with a row for each row of `slab`. If it throws `PINION MEMORY`, it is tried
    /// again on fewer rows.
    std::function<SlabResult(const Array& slab, const Place& place)> command;
    /// The command's questions about the whole array, if it may ask any.
    Survey* survey = nullptr;
    /// Hears how many of all the rows are done in this pass. It may throw to end the job.
    std::function<void(std::int64_t done, std::int64_t total)> progress;
    /// The rows of its neighbours that a slab gets on either side. By default it grows to the
    /// results' reach, and a slab that had less is tried again.
    std::optional<std::int64_t> halo;
    /// Whether the results are meant to be those of the slabs, whatever the whole array's is.
    bool is_per_slab = false;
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

    std::int64_t halo() const { return halo_; }

    /// Gives the sink the results for `rows`, and calls `on_done` with the count of each slab.
    void run(Source& source, Rows rows, Sink& sink,
             const std::function<void(std::int64_t)>& on_done);

private:
    struct Worker {
        explicit Worker(Device* device) : lane(device) {}

        Lane lane;
        std::int64_t slab_rows = 1;
        /// Whether memory is so short that it gives up overlap, and holds one slab at a time.
        bool is_cramped = false;
    };

    void set_halo(std::int64_t halo);
    Rows with_halo(Rows rows, const Worker& worker) const;
    Worker* take_free_worker(const Sink& sink);
    std::optional<std::int64_t> start(Worker& worker, Source& source, Rows left, Sink& sink);
    std::optional<Array> compute(const Array& slab, const Place& place);
    bool is_busy() const;
    void wait_a_while() const;
    void collect(Sink& sink, const std::function<void(std::int64_t)>& on_done);

    const Job& job_;
    ArrayForm form_;
    std::int64_t processes_;
    std::int64_t halo_ = 0;
    /// The first row of the current run.
    std::int64_t first_row_ = 0;
    /// The rows of a slab that gave nothing to collect, until they are reported.
    std::int64_t gathered_rows_ = 0;
    /// The one that has waited longest for a slab is first.
    std::list<Worker> workers_;
};

/// Makes the sink for a result of that many rows.
using OpenSink = std::function<std::unique_ptr<Sink>(std::int64_t rows)>;

/// Runs the job on all of the source, in as many passes as it needs, and finishes the sink.
std::optional<Array> run_tiled(Job job, Source& source, const OpenSink& open_sink);

}  // namespace pinion::scale
