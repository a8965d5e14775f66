#pragma once

// A command may ask questions about the whole array, such as its mean. The first that has no answer
// yet stops the command, once it has gathered what it needs from the slab. So a job passes over the
// slabs for each question in turn, and then for its result.

#include <functional>
#include <memory>

#include "base/error.hpp"
#include "scale/reach.hpp"
#include "scale/slab.hpp"

namespace pinion::scale {

/// Where a slab lies among the rows of the whole.
struct Place {
    /// The rows that it answers for, and those with its halo.
    Rows own;
    Rows wide;
    std::int64_t total = 0;

    bool has_halo(std::int64_t halo) const {
        const Rows needed = own.widened(halo, total);
        return needed.first >= wide.first && needed.end <= wide.end;
    }
};

class Question {
public:
    virtual ~Question() = default;

    /// Comes after the last slab. Gives whether it has its answer, or else needs another pass.
    virtual bool end_pass() = 0;

    /// Whether the answer holds only for the slabs of its last pass.
    virtual bool fixes_slabs() const { return false; }
};

/// The questions of one job, in the order in which its command asks them.
class Survey {
public:
    /// Comes after the last slab. Gives whether the job needs another pass.
    bool end_pass(std::int64_t total);

    /// Whether a question has been asked that must see the same slabs again.
    bool needs_same_slabs() const;

    /// The slab that starts at `first`, if an answer has fixed the slabs.
    std::optional<Rows> fixed_slab(std::int64_t first) const;

private:
    friend class Visit;

    struct Entry {
        std::string name;
        std::unique_ptr<Question> question;
    };

    std::vector<Entry> entries_;
    std::size_t answered_ = 0;
    /// The ends of the slabs that this pass has gathered.
    std::vector<std::int64_t> gathered_;
    std::vector<std::int64_t> fixed_;
};

/// One run of the command, on one slab.
class Visit {
public:
    Visit(Survey& survey, const Place& place) : survey_(survey), place_(place) {}

    const Place& place() const { return place_; }

    /// Gives the command's next question, if it has its answer. Otherwise it calls `gather`, which
    /// must change nothing if it fails, and throws to stop the command. `pose` makes the question
    /// when it is first asked, and `reach` is that of its operands.
    Question& ask(std::string_view name, const Reach& reach,
                  const std::function<std::unique_ptr<Question>()>& pose,
                  const std::function<void(Question&)>& gather);

    bool has_answers() const { return asked_ > 0; }

    /// If a question has stopped the command, its reach. If it failed, this throws its error, which
    /// the command may have caught.
    std::optional<Reach> stop() const;

private:
    Survey& survey_;
    Place place_;
    std::size_t asked_ = 0;
    std::optional<Reach> stop_;
    std::optional<Error> failure_;
};

/// For a command whose slabs or passes turn out not to belong together.
Error unsteady_command_error();

}  // namespace pinion::scale
