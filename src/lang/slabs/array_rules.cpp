// The rules of the operators, and of the functions of any array.

#include <algorithm>
#include <numeric>

#include "array/linalg/product.hpp"
#include "base/error.hpp"
#include "lang/functions/triples.hpp"
#include "lang/slabs/rules.hpp"

namespace pinion::slabs {
namespace {

const Value& first_of(const Call& call) {
    return call.arguments().front();
}

std::size_t rank_of(const Value& value) {
    return value.array().rank();
}

std::vector<const Value*> addresses_of(const List& values) {
    std::vector<const Value*> addresses;
    for (const Value& value : values) {
        addresses.push_back(&value);
    }
    return addresses;
}

/// The arguments of a function whose first parameter takes any number of them.
std::vector<const Value*> rest_of(const Call& call) {
    return addresses_of(*first_of(call).get_if<List>());
}

Value elementwise(Call& call) {
    return call.give(elementwise_cut(call, addresses_of(call.arguments())));
}

/// Each row of the result comes from that row of one argument. If the function changes their
/// number, as `pad` may, the tracker refuses the result.
template <std::size_t Position = 0>
Value row_for_row(Call& call) {
    return call.give(call.take_part(call.arguments()[Position]));
}

Value unaffected(Call& call) {
    call.take_part(first_of(call));
    return call.run();
}

Value lengths(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    const Value result = call.run();
    const auto marked = [&](const Value& number, Cut::Kind kind) -> Value {
        return call.tracker().note_number(number.integer(), kind);
    };
    if (const auto* shape = result.get_if<List>()) {
        List extents = *shape;
        extents[cut.axis] = marked(extents[cut.axis], Cut::Kind::rows);
        return extents;
    }
    if (call.name() == "size" && rank_of(first_of(call)) > 1) {
        return marked(result, Cut::Kind::count);
    }
    const std::size_t axis = call.name() == "cols" ? 1 : 0;
    return axis == cut.axis ? marked(result, Cut::Kind::rows) : result;
}

Value filled(Call& call) {
    return call.give({call.take_extents(call["extent"]).cut_axis});
}

Value positions_across(Call& call) {
    const Call::Extents extents = call.take_extents(call["shape"]);
    const Cut cut{extents.cut_axis};
    check_across(call, cut, call["axis"].whole_numbers(), extents.shape.size());
    return call.give(cut);
}

Value along_axes(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    check_across(call, cut, call["axis"].whole_numbers(), rank_of(first_of(call)));
    return call.give(cut);
}

/// The signal is the argument at `Position`, after those of its filter.
template <std::size_t Position = 0>
Value along_signals(Call& call) {
    if (!call["zi"].is_absent()) {
        call.refuse("with zi= gives a state beside its rows");
    }
    const Value& signal = call.arguments()[Position];
    const Cut cut = call.take_part(signal);
    const Axes axes = check_across(call, cut, call["axis"].whole_numbers(), rank_of(signal));
    if (axes.size() > 1) {
        call.refuse("gives a result for each axis");
    }
    return call.give(cut);
}

// The axes that stay are the result's last: several quantiles come before them.
Value reduce_axes(Call& call, Cut cut, std::size_t rank) {
    const Value& given = call["axis"];
    const Axes axes =
        check_across(call, cut, given.is_absent() ? Axes{0} : given.whole_numbers(), rank);
    std::size_t kept_from_cut = 0;
    for (std::size_t axis = cut.axis; axis < rank; ++axis) {
        kept_from_cut += axes.contains(static_cast<std::int64_t>(axis)) ? 0 : 1;
    }
    const Array result = call.run().array();
    cut.axis = result.rank() - (call.get<bool>("keepdims") ? rank - cut.axis : kept_from_cut);
    return call.tracker().note(call.name(), result, cut);
}

Value reduction(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    return reduce_axes(call, cut, rank_of(first_of(call)));
}

Value inner_product(Call& call) {
    const Cut cut = elementwise_cut(call, std::array{&call["a"], &call["b"]});
    return reduce_axes(call, cut, std::max(rank_of(call["a"]), rank_of(call["b"])));
}

Value least_or_greatest(Call& call) {
    const std::vector<const Value*> operands = rest_of(call);
    const Cut cut = elementwise_cut(call, operands);
    return operands.size() > 1 ? call.give(cut) : reduce_axes(call, cut, rank_of(*operands[0]));
}

Value for_each_element(Call& call) {
    const Cut cut = elementwise_cut(call, addresses_of(*call["a"].get_if<List>()));
    const auto noted = [&](const Value& one) {
        return call.tracker().note("each", one.array(), cut);
    };
    Value result = call.run();
    auto* const several = result.get_if<List>();
    if (several == nullptr) {
        return noted(result);
    }
    std::ranges::transform(*several, several->begin(), noted);
    return result;
}

Value product(Call& call) {
    const Array a = call.arguments()[0].array();
    const Array b = call.arguments()[1].array();
    // That a part has one element is chance.
    const auto scales = [](const Array& factor) {
        return factor.is_scalar() || (factor.shape() == Shape{1} && !scale::is_tracked(factor));
    };
    if (scales(a) || (scales(b) && (b.is_scalar() || a.rank() == 1 || a.shape().back() != 1))) {
        return elementwise(call);
    }
    if (multiplies_batches(a.shape(), b.shape())) {
        call.refuse("is a product of batches");
    }
    const std::optional<Cut> left = call.take_if_part(call.arguments()[0]);
    const std::optional<Cut> right = call.take_if_part(call.arguments()[1]);
    if (left && !right && (a.rank() == 1 || left->axis + 1 < a.rank())) {
        return call.give(*left);
    }
    if (right && !left && right->axis > 0) {
        return call.give({std::max<std::size_t>(a.rank(), 2) - 2 + right->axis, right->reach});
    }
    call.refuse("is a matrix product along the rows");
}

Value transposition(Call& call) {
    Cut cut = call.take_part(first_of(call));
    const std::size_t rank = std::max<std::size_t>(rank_of(first_of(call)), 2);
    const std::size_t i = resolve_axis(call.has("i") ? call.get<std::int64_t>("i") : 0, rank);
    const std::size_t j = resolve_axis(call.has("j") ? call.get<std::int64_t>("j") : 1, rank);
    if (cut.axis == i || cut.axis == j) {
        cut.axis = i + j - cut.axis;
    }
    return call.give(cut);
}

Value permutation(Call& call) {
    Cut cut = call.take_part(first_of(call));
    const std::size_t rank = rank_of(first_of(call));
    const Axes order = call["axis"].whole_numbers();
    const auto is_cut = [&](std::int64_t axis) { return resolve_axis(axis, rank) == cut.axis; };
    cut.axis =
        static_cast<std::size_t>(std::find_if(order.begin(), order.end(), is_cut) - order.begin());
    return call.give(cut);
}

std::int64_t product_before(const Shape& shape, std::size_t axis) {
    return std::accumulate(shape.begin(), shape.begin() + axis, std::int64_t{1}, std::multiplies());
}

Value reshaping(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    const Call::Extents extents = call.take_extents(call["extent"]);
    const Array result = call.run().array();
    if (product_before(result.shape(), extents.cut_axis) !=
        product_before(first_of(call).array().shape(), cut.axis)) {
        call.refuse("moves elements between rows");
    }
    return call.tracker().note(call.name(), result, {extents.cut_axis, cut.reach});
}

Value flattening(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    const Array part = first_of(call).array();
    if (product_before(part.shape(), cut.axis) != 1) {
        call.refuse("moves elements between rows");
    }
    const bool keeps_rows = part.size() == call.tracker().rows();
    return call.give({0, cut.reach, keeps_rows ? Cut::Kind::part : Cut::Kind::flat});
}

Value squeezing(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    return squeezed(call.tracker(), call.name(), first_of(call).array(), cut);
}

Value stretching(Call& call) {
    const std::optional<Cut> cut = call.take_if_part(first_of(call));
    const Call::Extents extents = call.take_extents(call["extent"]);
    const std::array pieces{Piece{extents.shape, Cut{extents.cut_axis}},
                            Piece{first_of(call).array().shape(), cut}};
    return call.give(line_up(call.tracker(), call.name(), pieces));
}

Value repetition(Call& call) {
    Cut cut = call.take_part(first_of(call));
    const std::size_t rank = rank_of(first_of(call));
    cut.axis += std::max(call["count"].whole_numbers().size(), rank) - rank;
    return call.give(cut);
}

// An operand with an axis too few gets it at `axis`. One number is repeated to fit.
Value join(Call& call, std::span<const Value* const> operands, std::int64_t axis,
           std::size_t rank) {
    const std::size_t along = resolve_axis(axis, rank);
    std::vector<Piece> pieces;
    for (const Value* operand : operands) {
        Piece piece{.cut = call.take_if_part(*operand)};
        piece.shape = operand->array().shape();
        if (piece.shape.size() + 1 == rank) {
            piece.shape.insert(along, 1);
            if (piece.cut && piece.cut->axis >= along) {
                ++piece.cut->axis;
            }
        }
        if (!piece.cut && piece.shape.product() > 1) {
            call.refuse("joins the slab to an array that is not cut");
        }
        pieces.push_back(piece);
    }
    const Cut cut = line_up(call.tracker(), call.name(), pieces);
    check_across(call, cut, {axis}, rank);
    return call.give(cut);
}

Value concatenation(Call& call) {
    const bool is_pair = call.has("axis");
    const auto operands = is_pair ? std::vector{&call["a"], &call["b"]} : rest_of(call);
    if (operands.size() == 1) {
        return call.give(call.take_part(*operands[0]));
    }
    const std::int64_t usual_axis = call.name() == "hstack" ? 1 : 0;
    const std::int64_t axis = is_pair ? call.get<std::int64_t>("axis") : usual_axis;
    std::size_t rank = 0;
    for (const Value* operand : operands) {
        rank = std::max(rank, rank_of(*operand));
    }
    return join(call, operands, axis, axis == static_cast<std::int64_t>(rank) ? rank + 1 : rank);
}

Value stacking(Call& call) {
    const std::vector<const Value*> operands = rest_of(call);
    return join(call, operands, 0, rank_of(*operands[0]) + 1);
}

// VecTcl's form drops axes of one element, so only the first is sure to keep its place.
Value slicing(Call& call) {
    const Cut cut = call.take_part(first_of(call));
    if (cut.axis != 0) {
        call.refuse("takes the rows along the first axis alone");
    }
    return call.give(cut_of_selection(call.tracker(), first_of(call).array(), cut,
                                      slices_from_triples(call["triples"])));
}

constexpr Rule rules_of_arrays[] = {
    {elementwise,
     "+ .+ - .- .* / ./ .\\ % ^ .^ ** .** < <= > >= == != && || not neg binarymin binarymax "
     "floor_divide mod ipow add_sat sub_sat bitand bitor bitxor bitnot shift_left shift_right "
     "where clip abs sign real imag conj arg sqrt exp log log10 sin cos tan asin acos atan sinh "
     "cosh tanh asinh acosh atanh atan2 hypot root expm1 log1p log2 erf erfc lgamma floor ceil "
     "round trunc isnan isinf isfinite complex minimum maximum"},
    {row_for_row<>,
     "create bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 "
     "complex128 int double cast saturate copy to_device to_host with_channels reverse_bits pad "
     "interp isin zeros_like ones_like"},
    {row_for_row<1>, "searchsorted"},
    {unaffected, "dtype dimensions channels has_alpha"},
    {lengths, "shape rows cols size"},
    {filled, "zeros ones constfill"},
    {positions_across, "grid"},
    {along_axes, "cumsum cumprod cummin cummax diff sort argsort fft ifft flip roll"},
    {along_signals<>, "rfft irfft hilbert unwrap detrend gradient savgol_filter resample_poly"},
    {along_signals<1>, "sosfilt sosfiltfilt upfirdn"},
    {along_signals<2>, "lfilter filtfilt"},
    {reduction,
     "sum prod axismin axismax argmin argmax mean var std std1 all any count norm nansum nanprod "
     "nanmin nanmax nanargmin nanargmax nanmean nanvar nanstd median nanmedian quantile "
     "nanquantile"},
    {inner_product, "dot"},
    {least_or_greatest, "min max"},
    {for_each_element, "each"},
    {product, "*"},
    {transposition, "transpose adjoint '"},
    {permutation, "permute"},
    {reshaping, "reshape"},
    {flattening, "flat"},
    {squeezing, "squeeze"},
    {stretching, "stretch"},
    {repetition, "tile"},
    {concatenation, "concat hstack vstack"},
    {stacking, "stack"},
    {slicing, "slice"},
};

}  // namespace

std::span<const Rule> array_rules() {
    return rules_of_arrays;
}

Cut elementwise_cut(Call& call, std::span<const Value* const> operands) {
    std::vector<Piece> pieces;
    for (const Value* operand : operands) {
        if (!operand->is_absent()) {
            pieces.push_back({operand->array().shape(), call.take_if_part(*operand)});
        }
    }
    if (std::none_of(pieces.begin(), pieces.end(),
                     [](const Piece& piece) { return piece.cut.has_value(); })) {
        call.check_all_taken();
    }
    return line_up(call.tracker(), call.name(), pieces);
}

Axes check_across(const Call& call, const Cut& cut, const Axes& axes, std::size_t rank) {
    const Axes resolved = resolve_axes(axes, rank);
    if (resolved.contains(static_cast<std::int64_t>(cut.axis))) {
        call.refuse(fmt::format("works along axis {}, which is cut", cut.axis));
    }
    return resolved;
}

}  // namespace pinion::slabs
