#pragma once

// Follows a slab through the command of a tiled job, to learn whether the result is that part of
// the whole array's. `vexpr` and the functions say what they make of it (see lang/slabs/). Any
// other use of what comes from the slab is refused.

#include <unordered_map>

#include "array/core/array.hpp"
#include "array/core/storage_watcher.hpp"
#include "scale/reach.hpp"

namespace pinion::scale {

/// How an array that comes from a slab stands to what would come from the whole array.
struct Cut {
    enum class Kind : std::uint8_t {
        /// It is the same but for fewer positions along `axis`, and errors within `reach` of the
        /// cut.
        part,
        /// It is a part's elements as one vector, of use only to a question about the whole.
        flat,
        /// It is the number of the slab's rows.
        rows,
        /// It is another number that grows with them.
        count,
    };

    std::size_t axis = 0;
    Reach reach;
    Kind kind = Kind::part;

    bool is_length() const { return kind == Kind::rows || kind == Kind::count; }
};

class Visit;

/// Lives while the command runs on one slab.
class Tracker final : public StorageWatcher {
public:
    /// Without a visit, the command can ask nothing about the whole array.
    Tracker(const Array& slab, Visit* visit);

    /// Null unless a command is being followed.
    static Tracker* current() { return first_from(innermost()); }

    std::int64_t rows() const { return rows_; }
    Visit* visit() const { return visit_; }

    /// Nothing for an array that does not come from the slab.
    std::optional<Cut> find(const Array& array);

    /// Notes what `operation` has made. Gives the array, or a copy if it is known as another.
    Array note(std::string_view operation, const Array& array, const Cut& cut);

    /// The same for an array that it has changed.
    void note_change(std::string_view operation, const Array& array, const Cut& cut);

    /// A scalar that stands for a number, so that its uses can be followed.
    Array note_number(std::int64_t number, Cut::Kind kind);

    /// Ends the job, even if the command catches the error. `cause` is a clause.
    [[noreturn]] void refuse(std::string_view cause);

    /// If `array` comes from the slab, ends the job as soon as possible. Gives whether it does.
    bool object_to(std::string_view user, const Array& array);

    /// Throws the first refusal, if there has been one.
    void check() const;

    /// While this is set, no use meets an objection.
    void set_trusting(bool is_trusting) { is_trusting_ = is_trusting; }

    /// Checks what the command gave, and gives its reach.
    Reach finish(const Array& result);

private:
    struct View {
        Layout layout;
        Cut cut;
    };

    /// The first of a watcher and those outside it that is a tracker; or null.
    static Tracker* first_from(StorageWatcher* watcher) {
        for (; watcher != nullptr; watcher = watcher->outer()) {
            if (auto* tracker = dynamic_cast<Tracker*>(watcher)) {
                return tracker;
            }
        }
        return nullptr;
    }

    void forget(const Storage* storage) noexcept override { views_.erase(storage); }
    View* view_of(const Array& array);
    void remember(std::string_view cause);

    std::int64_t rows_;
    Visit* visit_;
    std::unordered_multimap<const Storage*, View> views_;
    std::string refusal_;
    bool is_trusting_ = false;
};

inline bool is_tracked(const Array& array) {
    Tracker* tracker = Tracker::current();
    return tracker != nullptr && tracker->find(array);
}

/// For code that reads an array without saying what it makes of it. `user` names that code.
inline void check_untracked(std::string_view user, const Array& array) {
    if (Tracker* tracker = Tracker::current();
        tracker != nullptr && tracker->object_to(user, array)) {
        tracker->check();
    }
}

}  // namespace pinion::scale
