#include "scale/rounds.hpp"

#include <algorithm>

#include "array/operations/table.hpp"
#include "base/arithmetic.hpp"
#include "scale/collectives.hpp"

namespace pinion::scale {
namespace {

constexpr int root = 0;

// Enough for transfers to overlap, and few enough that a share's result stays a small part of
// the memory that its slabs were sized for.
constexpr std::int64_t most_slabs_in_share = 4;

class Rounds {
public:
    Rounds(World& world, const Job& job, Source* source, const ArrayForm& form, bool is_shared)
        : world_(world),
          job_(job),
          source_(source),
          total_(form.shape[0]),
          is_shared_(is_shared),
          pipeline_(job, form, world.size()) {
        const std::int64_t slab =
            all_reduce(world, pipeline_.slab_rows(), op::minimum).item().as<std::int64_t>();
        const std::int64_t slabs = divide_up(total_, slab * world.size());
        share_ = slab * std::clamp<std::int64_t>(slabs, 1, most_slabs_in_share);
    }

    /// The sink is null but on the root.
    void run(Sink* sink) {
        do {
            collect(compute(), sink);
            done_ = share(world_.size() - 1).end;
            job_.progress(done_, total_);
        } while (done_ < total_);
    }

private:
    // A last single row joins the share before it, because in VecTcl's dialect it is no matrix.
    Rows share(int rank) const {
        const auto end_of = [&](int one) {
            const std::int64_t end = done_ + (one + 1) * share_;
            return end < total_ - 1 ? end : total_;
        };
        return {rank == root ? done_ : end_of(rank - 1), end_of(rank)};
    }

    // Even with no rows, the root's result tells the type of the whole.
    bool has_work(int rank) const { return rank == root || share(rank).count() > 0; }

    /// Gives the source of the rows that the root has sent to this rank, or null.
    std::unique_ptr<Source> distribute() {
        std::unique_ptr<Source> received;
        for (int rank = root + 1; rank < world_.size() && has_work(rank); ++rank) {
            const Rows wide = share(rank).widened(pipeline_.halo(), total_);
            const std::optional<Array> rows =
                world_.rank() == root ? std::optional(source_->read(wide)) : std::nullopt;
            if (const auto part = deliver(world_, rows, root, rank, host_array)) {
                received = array_source(*part, wide.first, total_);
            }
        }
        return received;
    }

    std::optional<Array> compute() {
        const std::unique_ptr<Source> received = is_shared_ ? nullptr : distribute();
        if (!has_work(world_.rank())) {
            return std::nullopt;
        }
        const Rows mine = share(world_.rank());
        const std::unique_ptr<Sink> sink = array_sink(mine);
        pipeline_.run(received ? *received : *source_, mine, *sink, [](std::int64_t) {});
        return sink->finish();
    }

    void collect(std::optional<Array> result, Sink* sink) {
        for (int rank = root; rank < world_.size() && has_work(rank); ++rank) {
            const Rows rows = share(rank);
            const auto make_room = [&](const ArrayForm& form) {
                return sink->room_for(rows, form);
            };
            if (const std::optional<Array> room = deliver(world_, result, rank, root, make_room)) {
                result.reset();
                sink->accept(rows, *room);
            }
        }
    }

    World& world_;
    const Job& job_;
    Source* source_;
    std::int64_t total_;
    bool is_shared_;
    Pipeline pipeline_;
    std::int64_t share_ = 1;
    std::int64_t done_ = 0;
};

// Rows travel with their halo, so all ranks must know it first. The root tries its first rows.
std::int64_t agree_on_halo(World& world, const Job& job, Source* source) {
    std::int64_t halo = 0;
    if (world.rank() == root) {
        const ArrayForm form = source->form();
        const Rows first{0, std::min<std::int64_t>(form.shape[0], 2)};
        Pipeline trial(job, form);
        trial.run(*source, first, *array_sink(first), [](std::int64_t) {});
        halo = trial.halo();
    }
    return all_reduce(world, halo, op::maximum).item().as<std::int64_t>();
}

}  // namespace

std::optional<Array> run_tiled(World& world, Job job, Source* source, const OpenSink& open_sink) {
    if (world.rank() == root && source == nullptr) {
        throw Error({"USAGE"}, "rank 0 must give an array or -input");
    }
    const World::Forms forms = world.agree(
        fmt::format("tiled{} -perslab {:d}", job.halo ? fmt::format(" -halo {}", *job.halo) : "",
                    job.is_per_slab),
        source != nullptr ? std::optional(source->form()) : std::nullopt);
    require_alike(forms, Likeness::whole);
    const ArrayForm& form = *forms[root];
    const bool is_shared =
        std::all_of(forms.begin(), forms.end(),
                    [](const std::optional<ArrayForm>& one) { return one.has_value(); });
    const std::unique_ptr<Sink> sink = world.rank() == root ? open_sink(form.shape[0]) : nullptr;
    if (!job.halo) {
        job.halo = agree_on_halo(world, job, source);
    }
    Rounds(world, job, source, form, is_shared).run(sink.get());

    // No rank may fail after the file has its name, nor go on before it has.
    world.agree("tiled: all rows are done");
    std::optional<Array> result = sink ? sink->finish() : std::nullopt;
    world.agree("tiled: the result is whole");
    return result;
}

}  // namespace pinion::scale
