#include "array/graph/usage.hpp"

#include <algorithm>
#include <vector>

#include "array/graph/node.hpp"

namespace pinion {
namespace {

class Survey {
public:
    Survey(const Storage& storage, const Layout& written) : storage_(storage), written_(written) {}

    Usage of(const Array& value) {
        visit(value, true);
        for (const Visited& visited : visited_) {
            if (visited.reads_storage && visited.references != visited.storage->holders()) {
                usage_.is_private = false;
            }
        }
        return usage_;
    }

private:
    struct Visited {
        const Storage* storage;
        std::size_t references;
        bool reads_storage;
    };

    // Gives whether the array reads the storage. It is in step if its element at each index goes
    // into the written element at that index.
    bool visit(const Array& array, bool in_step) {
        if (&array.storage() == &storage_) {
            ++usage_.references;
            usage_.overlaps = usage_.overlaps || !is_harmless(array.layout(), in_step);
            return true;
        }
        const Node* node = array.storage().node();
        if (node == nullptr) {
            return false;
        }
        in_step = in_step && array.shape() == node->shape && array.is_dense();
        const auto is_this = [&](const Visited& one) { return one.storage == &array.storage(); };
        if (const auto seen = std::find_if(visited_.begin(), visited_.end(), is_this);
            seen != visited_.end()) {
            ++seen->references;
            usage_.overlaps = usage_.overlaps || (seen->reads_storage && !in_step);
            return seen->reads_storage;
        }
        bool reads_storage = false;
        for (std::size_t i = 0; i < node->operands.size(); ++i) {
            if (node->form == Node::Form::gather && i == 1) {
                reads_storage = visit_table(node->operands[i]) || reads_storage;
            } else {
                reads_storage = visit(node->operands[i], in_step) || reads_storage;
            }
        }
        visited_.push_back({&array.storage(), 1, reads_storage});
        return reads_storage;
    }

    // A gather may read any element.
    bool visit_table(const Array& table) {
        const bool is_ours = &table.storage() == &storage_;
        usage_.references += is_ours ? 1 : 0;
        usage_.overlaps = usage_.overlaps || is_ours;
        return is_ours;
    }

    bool is_harmless(const Layout& read, bool in_step) const {
        return (in_step && read.same_as(written_)) || read.highest() < written_.lowest() ||
               read.lowest() > written_.highest();
    }

    const Storage& storage_;
    const Layout& written_;
    Usage usage_;
    std::vector<Visited> visited_;
};

}  // namespace

Usage usage_of(const Storage& storage, const Array& value, const Layout& written) {
    return Survey(storage, written).of(value);
}

}  // namespace pinion
