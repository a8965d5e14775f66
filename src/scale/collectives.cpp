#include "scale/collectives.hpp"

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"

namespace pinion::scale {
namespace {

using Requests = std::vector<std::unique_ptr<Request>>;

// The second agreement of a call, which tells whether all the ranks have memory for what will come.
constexpr std::string_view ready = "ready";

std::unique_ptr<Request> start_send(World& world, const Array& dense, int rank, Channel channel) {
    return world.transport().send(dense.host_bytes(), dense.bytes(), rank, channel);
}

std::unique_ptr<Request> start_receive(World& world, const Array& room, int rank, Channel channel) {
    return world.transport().receive(room.writable_host_bytes(), room.bytes(), rank, channel);
}

std::optional<Array> dense_on_root(const World& world, const std::optional<Array>& array,
                                   int root) {
    if (world.rank() != root) {
        return std::nullopt;
    }
    if (!array) {
        throw Error({"USAGE"}, "rank {} is the root, so it must give an array", root);
    }
    return dense_on_host(*array);
}

std::optional<ArrayForm> form_of(const std::optional<Array>& array) {
    return array ? std::optional(ArrayForm::of(*array)) : std::nullopt;
}

/// The rows of a halo that one rank's part has on each side.
struct Margins {
    Margins(Halo halo, int rank, int ranks)
        : before(halo.wraps || rank > 0 ? halo.rows : 0),
          after(halo.wraps || rank < ranks - 1 ? halo.rows : 0) {}

    Rows own_rows(std::int64_t part_rows) const { return {before, part_rows - after}; }

    std::int64_t before;
    std::int64_t after;
};

// A halo comes from the next rank alone, which must own as many rows.
void require_own_rows(Halo halo, int rank, int ranks, std::int64_t part_rows, bool has_halo) {
    const Margins margins(halo, rank, ranks);
    const int sides = (margins.before > 0 ? 1 : 0) + (margins.after > 0 ? 1 : 0);
    if (sides > 0 && part_rows / (has_halo ? sides + 1 : 1) < halo.rows) {
        throw SharedError(Error({"VALUE", "SHAPE"},
                                "rank {} has {} rows{}, which are too few for a halo of {}", rank,
                                part_rows, has_halo ? " with its halo" : "", halo.rows));
    }
}

void require_parts(const World::Forms& forms, Halo halo) {
    require_alike(forms, Likeness::rows);
    const int ranks = static_cast<int>(forms.size());
    for (int rank = 0; rank < ranks; ++rank) {
        require_own_rows(halo, rank, ranks, forms[rank]->shape[0], true);
    }
}

std::string call_text(std::string_view name, int root, Halo halo) {
    return fmt::format("{} -root {} -halo {} -wrap {:d}", name, root, halo.rows, halo.wraps);
}

/// A rank's share of `total` rows. The first ranks have one more, if they do not divide evenly.
Rows share_of(std::int64_t total, int rank, int ranks) {
    const auto start = [&](std::int64_t one) {
        return one * (total / ranks) + std::min(one, total % ranks);
    };
    return {start(rank), start(rank + 1)};
}

}  // namespace

void require_alike(const World::Forms& forms, Likeness likeness) {
    const ArrayForm& first = *forms[0];
    for (std::size_t rank = 1; rank < forms.size(); ++rank) {
        const ArrayForm form = forms[rank].value_or(first);
        if (!can_join(form, first) ||
            (likeness == Likeness::whole && form.shape[0] != first.shape[0])) {
            throw SharedError(Error({"VALUE", form.type != first.type ? "TYPE" : "SHAPE"},
                                    "the ranks' arrays do not match: rank 0 has {}, and rank {} {}",
                                    describe(first), rank, describe(form)));
        }
    }
}

Array broadcast(World& world, const std::optional<Array>& array, int root) {
    const std::optional<Array> dense = dense_on_root(world, array, root);
    const ArrayForm form =
        *world.agree(fmt::format("broadcast -root {}", root), form_of(dense))[root];
    Array result = dense ? *dense : host_array(form);
    world.agree(ready);
    // The root's bytes are only read.
    world.transport().broadcast(const_cast<std::byte*>(result.host_bytes()), result.bytes(), root);
    // A number must be one on every rank, and a transposed vector too.
    auto mark = static_cast<std::byte>(array ? array->mark() : Mark::none);
    world.transport().broadcast(&mark, 1, root);
    return result.with_mark(static_cast<Mark>(mark));
}

// MPI's own minimum and maximum would lose a NaN, and it has none for `bool`.
Array all_reduce(World& world, const Array& array, const Operation& operation) {
    const bool is_total = &operation == &op::add || &operation == &op::multiply;
    const DType type = is_total ? total_type(array.type()) : array.type();
    const HostLoop combine = operation.host[index_of(type)];
    if (combine == nullptr) {
        throw Error({"VALUE", "TYPE"}, "{} is not defined for {}", operation.name, name_of(type));
    }
    Array result = to_host(cast(array, type));
    require_alike(world.agree(fmt::format("allreduce by {}", operation.name), ArrayForm::of(array)),
                  Likeness::whole);
    world.transport().all_reduce(result.writable_host_bytes(),
                                 static_cast<std::size_t>(result.size()), size_of(type), combine);
    return result;
}

Array scatter(World& world, const std::optional<Array>& array, int root, Halo halo) {
    const std::optional<Array> whole = dense_on_root(world, array, root);
    const ArrayForm form = *world.agree(call_text("scatter", root, halo), form_of(whole))[root];
    const int ranks = world.size();
    for (int rank = 0; rank < ranks; ++rank) {
        require_own_rows(halo, rank, ranks, share_of(form.shape[0], rank, ranks).count(), false);
    }
    const Margins margins(halo, world.rank(), ranks);
    const std::int64_t own = share_of(form.shape[0], world.rank(), ranks).count();
    Array part = host_array(form.slab(margins.before + own + margins.after));
    world.agree(ready);
    {
        Requests requests;
        requests.push_back(start_receive(world, rows_of(part, margins.own_rows(part.extent(0))),
                                         root, Channel::collective));
        for (int rank = 0; whole && rank < ranks; ++rank) {
            requests.push_back(start_send(world,
                                          rows_of(*whole, share_of(form.shape[0], rank, ranks)),
                                          rank, Channel::collective));
        }
    }
    if (halo.rows > 0) {
        exchange_halo(world, part, halo);
    }
    return part;
}

std::optional<Array> gather(World& world, const Array& part, int root, Halo halo) {
    const Array dense = dense_on_host(part);
    const World::Forms forms = world.agree(call_text("gather", root, halo), ArrayForm::of(part));
    require_parts(forms, halo);
    const auto own_rows = [&](int rank) {
        return Margins(halo, rank, world.size()).own_rows(forms[rank]->shape[0]);
    };
    std::optional<Array> whole;
    if (world.rank() == root) {
        std::int64_t total = 0;
        for (int rank = 0; rank < world.size(); ++rank) {
            total += own_rows(rank).count();
        }
        whole = host_array(ArrayForm::of(part).slab(total));
    }
    world.agree(ready);

    Requests requests;
    requests.push_back(
        start_send(world, rows_of(dense, own_rows(world.rank())), root, Channel::collective));
    Rows place;
    for (int rank = 0; whole && rank < world.size(); ++rank) {
        place = {place.end, place.end + own_rows(rank).count()};
        requests.push_back(start_receive(world, rows_of(*whole, place), rank, Channel::collective));
    }
    return whole;
}

void exchange_halo(World& world, Array& part, Halo halo) {
    struct Side {
        int neighbour;
        Channel outward;
        Channel inward;
        Rows margin;
        Array edge;
        Array room;
    };
    const int ranks = world.size();
    const Margins margins(halo, world.rank(), ranks);
    const std::int64_t count = part.extent(0);
    const Rows own = margins.own_rows(count);

    // If the part is too short, the agreement says so on every rank.
    std::vector<Side> sides;
    if (halo.rows <= own.end && own.first <= own.end - halo.rows) {
        make_writable(part);
        const auto add = [&](int step, Channel outward, Channel inward, Rows margin, Rows edge) {
            if (margin.count() > 0) {
                sides.push_back({(world.rank() + step + ranks) % ranks, outward, inward, margin,
                                 to_host(rows_of(part, edge)),
                                 host_array(ArrayForm::of(part).slab(halo.rows))});
            }
        };
        add(-1, Channel::to_previous, Channel::to_next, {0, own.first},
            {own.first, own.first + halo.rows});
        add(1, Channel::to_next, Channel::to_previous, {own.end, count},
            {own.end - halo.rows, own.end});
    }
    require_parts(
        world.agree(fmt::format("halo {} -wrap {:d}", halo.rows, halo.wraps), ArrayForm::of(part)),
        halo);
    world.end_call();

    Requests requests;
    for (const Side& side : sides) {
        requests.push_back(start_receive(world, side.room, side.neighbour, side.inward));
        requests.push_back(start_send(world, side.edge, side.neighbour, side.outward));
    }
    requests.clear();
    for (const Side& side : sides) {
        store(rows_of(part, side.margin), side.room);
    }
}

std::optional<Array> deliver(World& world, const std::optional<Array>& array, int from, int to,
                             const std::function<Array(const ArrayForm&)>& make_room) {
    const std::optional<Array> dense = dense_on_root(world, array, from);
    const ArrayForm form =
        *world.agree(fmt::format("deliver {} {}", from, to), form_of(dense))[from];
    std::optional<Array> room;
    if (world.rank() == to) {
        room = make_room(form);
    }
    world.agree(ready);

    Requests requests;
    if (room) {
        requests.push_back(start_receive(world, *room, from, Channel::collective));
    }
    if (dense) {
        requests.push_back(start_send(world, *dense, to, Channel::collective));
    }
    return room;
}

}  // namespace pinion::scale
