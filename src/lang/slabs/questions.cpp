#include "lang/slabs/questions.hpp"

#include "array/shape/views.hpp"

namespace pinion::slabs {
namespace {

/// Where the whole is empty, each slab gives the whole's result or its error.
class AboutNothing final : public WholeQuestion {
public:
    void gather(Call& /*call*/, const Share& /*share*/) override {}
    bool end_pass() override { return true; }
    Value answer(Call& call, const Share& /*share*/) const override { return call.run(); }
};

}  // namespace

std::optional<Cut> find_rows(const Call& call, const Value& value) {
    const Array* array = value.find_array();
    std::optional<Cut> cut = array != nullptr ? call.tracker().find(*array) : std::nullopt;
    return cut && !cut->is_length() ? cut : std::nullopt;
}

Share::Share(Call& call, const Value& value) : array(value.array()) {
    const std::optional<Cut> found = find_rows(call, value);
    if (!found) {
        call.refuse("pairs the slab with an array that is not cut");
    }
    cut = *found;
    const scale::Place& place = call.tracker().visit()->place();
    const std::int64_t per_row =
        array.extent(cut.axis) / std::max<std::int64_t>(place.wide.count(), 1);
    first = place.own.first * per_row;
    total = place.total * per_row;
    array = narrow(array, cut.axis, first - place.wide.first * per_row, place.own.count() * per_row)
                .with_mark(array.mark());
    call.replace(value, array);
}

Value ask(Call& call, const Share& share, const Pose& pose) {
    call.check_all_taken();
    const auto gather = [&](scale::Question& question) {
        dynamic_cast<WholeQuestion&>(question).gather(call, share);
    };
    const Pose chosen =
        share.array.size() > 0 ? pose : [] { return std::make_unique<AboutNothing>(); };
    const scale::Question& question =
        call.tracker().visit()->ask(call.name(), share.cut.reach, chosen, gather);
    return dynamic_cast<const WholeQuestion&>(question).answer(call, share);
}

}  // namespace pinion::slabs
