#pragma once

// Calls that are answered for the whole array, by passes over its slabs: see scale/survey.hpp.

#include "lang/slabs/call.hpp"
#include "scale/survey.hpp"

namespace pinion::slabs {

/// Each gives nothing unless the call is one of its questions.
std::optional<Value> ask_reduction(Call& call);
std::optional<Value> ask_about_image(Call& call);

/// The cut of an argument that is a part, or the elements of one as a vector.
std::optional<Cut> find_rows(const Call& call, const Value& value);

/// An argument without the slab's halo.
struct Share {
    /// Takes the argument, and leaves `array` in its place.
    Share(Call& call, const Value& value);

    Array array;
    Cut cut;
    /// Along the cut axis: where it starts in the whole, and the whole's extent.
    std::int64_t first = 0;
    std::int64_t total = 0;
};

class WholeQuestion : public scale::Question {
public:
    /// Gets each slab in order, and must change nothing if it fails.
    virtual void gather(Call& call, const Share& share) = 0;

    virtual Value answer(Call& call, const Share& share) const = 0;
};

using Pose = std::function<std::unique_ptr<WholeQuestion>()>;

/// Gives the answer, or stops the command. The call must have no other arguments to take.
Value ask(Call& call, const Share& share, const Pose& pose);

/// Reduces the call's own results for the slabs, as `merge` does along the first axis of a stack.
using Merge = std::function<Array(const Array& array, const Axes& axes)>;
std::unique_ptr<WholeQuestion> merged_results(Merge merge);

/// That, with a sum.
std::unique_ptr<WholeQuestion> summed_results();

}  // namespace pinion::slabs
