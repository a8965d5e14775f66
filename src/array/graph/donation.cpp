#include "array/graph/donation.hpp"

#include <algorithm>
#include <unordered_map>

namespace pinion {
namespace {

// Below this, a second buffer costs less than the search.
constexpr std::size_t least_donated_bytes = std::size_t{1} << 18;

bool resolves(const Program& program, const Storage& storage) {
    return std::any_of(program.streams().begin(), program.streams().end(), [&](const Stream& one) {
        return one.resolves && &one.array.storage() == &storage;
    });
}

// Counts the references that go once the program has run: its own, and those of each node that it
// resolves or that only such references keep.
class Departures {
public:
    explicit Departures(const Program& program) : program_(program) {
        program.for_each_array([&](const Array& array) { ++leaving_[&array.storage()]; });
        for (const Stream& stream : program.streams()) {
            if (stream.resolves) {
                release(*stream.array.storage().node());
            }
        }
    }

    bool ends(const Storage& storage) const {
        const auto found = leaving_.find(&storage);
        return found != leaving_.end() && found->second == storage.holders();
    }

private:
    void release(const Node& node) {
        for (const Array& operand : node.operands) {
            const Storage& storage = operand.storage();
            ++leaving_[&storage];
            if (storage.node() != nullptr && ends(storage) && !resolves(program_, storage)) {
                release(*storage.node());
            }
        }
    }

    const Program& program_;
    std::unordered_map<const Storage*, std::size_t> leaving_;
};

// Whether each element of `input` is read only by the work-item that writes its place in `output`.
bool is_read_in_step(const Program& program, const Stream& input, const Stream& output) {
    const Storage& storage = input.array.storage();
    const auto is_another_use = [&](const Stream& stream) {
        return &stream != &input && &stream.array.storage() == &storage;
    };
    const auto is_table = [&](const Array& table) { return &table.storage() == &storage; };
    return input.use == Step::Form::load && storage.type() == output.array.type() &&
           storage.count() == output.array.storage().count() &&
           input.array.layout().same_as(output.array.layout()) &&
           std::none_of(program.streams().begin(), program.streams().end(), is_another_use) &&
           std::none_of(program.tables().begin(), program.tables().end(), is_table);
}

}  // namespace

std::vector<Storage*> find_donors(const Program& program, const Device& device) {
    const auto& streams = program.streams();
    std::vector<Storage*> donors;
    std::optional<Departures> departures;
    for (std::size_t output = 0; output < streams.size(); ++output) {
        if (!streams[output].resolves || streams[output].array.bytes() < least_donated_bytes) {
            continue;
        }
        for (const Stream& input : streams) {
            Storage* storage = &input.array.storage();
            if (storage->device() != &device || !is_read_in_step(program, input, streams[output]) ||
                std::find(donors.begin(), donors.end(), storage) != donors.end()) {
                continue;
            }
            if (!departures) {
                reclaim();
                departures.emplace(program);
            }
            if (departures->ends(*storage)) {
                donors.resize(streams.size());
                donors[output] = storage;
                break;
            }
        }
    }
    return donors;
}

}  // namespace pinion
