// The functions that a routine can call, beyond those that apply one operation.

#include <algorithm>

#include "array/operations/table.hpp"
#include "array/routine/statistics.hpp"
#include "lang/compile/lowerer.hpp"

namespace pinion::compile {
namespace {

using routine::Builder;
using routine::Extents;
using routine::unsupported;
using Terms = std::vector<Term>;

constexpr std::int64_t most_made_extent = std::int64_t{1} << 32;

/// The arguments of one call. Each is evaluated when it is taken.
class Call {
public:
    Call(Lowerer& lowerer, const FunctionCall& call) : lowerer_(lowerer), builtin_(*call.builtin) {
        auto parameter = builtin_.parameters().begin();
        for (const ExpressionPtr& argument : call.arguments) {
            if (parameter == builtin_.parameters().end() || parameter->by_name_only) {
                throw wrong_arguments();
            }
            given_.emplace_back(parameter->name, argument.get());
            parameter += parameter->takes_rest ? 0 : 1;
        }
        for (const FunctionCall::Named& argument : call.named) {
            given_.emplace_back(argument.name, argument.value.get());
        }
    }

    Lowerer& lowerer() const { return lowerer_; }
    Builder& builder() const { return lowerer_.builder(); }
    std::string_view name() const { return builtin_.row().name; }

    std::size_t count(std::string_view parameter) const {
        return static_cast<std::size_t>(std::ranges::count(given_, parameter, &Given::first));
    }

    const Expression& take_expression(std::string_view parameter) {
        const auto found = std::ranges::find(given_, parameter, &Given::first);
        if (found == given_.end()) {
            throw wrong_arguments();
        }
        const Expression& expression = *found->second;
        given_.erase(found);
        return expression;
    }

    Term take(std::string_view parameter) { return lowerer_.evaluate(take_expression(parameter)); }

    /// One for each parameter, in order.
    Terms take_all() {
        Terms all;
        for (const Builtin::Parameter& parameter : builtin_.parameters()) {
            all.push_back(take(parameter.name));
        }
        return all;
    }

    DType take_type(DType otherwise) {
        if (count("type") == 0) {
            return otherwise;
        }
        const auto* literal = std::get_if<Value>(&take_expression("type").form);
        if (literal == nullptr) {
            throw unsupported("names a type by a variable");
        }
        return parse_dtype(literal->text());
    }

    std::size_t take_axis(const Term& term) {
        if (count("axis") == 0) {
            return 0;
        }
        const Register axis = integer_of(builder(), take("axis"));
        if (!builder().is_invariant(axis)) {
            throw unsupported("works along an axis that changes");
        }
        return resolve_axis(builder().value_of(builder().pinned(axis)).as<std::int64_t>(),
                            std::max<std::size_t>(term.rank(), 1));
    }

    Extents take_shape() {
        Extents shape;
        while (count("extent") > 0) {
            for (const Term& extent : lowerer_.evaluate_items(take_expression("extent"))) {
                shape.push_back(checked_extent(integer_of(builder(), extent)));
            }
        }
        return shape;
    }

    Register checked_extent(Register extent) const {
        const auto error = [](const routine::Failure::Details& details) {
            return Error({"VALUE", "SHAPE"}, "bad extent {}: must be from 0 to {}", details[0],
                         most_made_extent);
        };
        Builder& code = builder();
        code.require(code.apply(op::greater_equal, extent, code.integer(0)), {error, {extent}});
        code.require(code.apply(op::less_equal, extent, code.integer(most_made_extent)),
                     {error, {extent}});
        return extent;
    }

    void check_all_taken() const {
        if (!given_.empty()) {
            throw unsupported(
                fmt::format("gives {} the argument {}", name(), quote(given_[0].first)));
        }
    }

private:
    using Given = std::pair<std::string_view, const Expression*>;

    Error wrong_arguments() const {
        return Error({"USAGE"}, "wrong # args: should be \"{}\"", builtin_.call_usage());
    }

    Lowerer& lowerer_;
    const Builtin& builtin_;
    std::vector<Given> given_;
};

Term converted(Builder& builder, const Term& term, DType type) {
    Term result = cast(builder, term, type);
    result.may_be_mask = false;
    // In a parallel routine, an element that is asked to be wide stays so.
    result.is_firm =
        !builder.is_serial() && needs_float64(type) && result.is_scalar() && !term.is_number();
    return result;
}

Term cast_by_name(Call& call) {
    return converted(call.builder(), call.take("a"), parse_dtype(call.name()));
}

Term cast_to_type(Call& call) {
    const Term term = call.take("a");
    if (call.count("type") == 0) {
        call.take_expression("type");
    }
    return converted(call.builder(), term, call.take_type(term.type));
}

Term make_complex(Call& call) {
    Builder& builder = call.builder();
    const Term real = call.take("a");
    if (call.count("imag") == 0) {
        return converted(builder, real, DType::complex128);
    }
    const Term imaginary = call.take("imag");
    const DType parts = common_type(real, imaginary);
    if (is_complex(parts)) {
        throw Error({"VALUE", "TYPE"}, "the two parts of a complex number must be real");
    }
    return apply(
        builder, op::make_complex,
        {cast(builder, real, complex_type(parts)), cast(builder, imaginary, complex_type(parts))});
}

Term choose_where(Call& call) {
    const Terms operands = call.take_all();
    Term result = apply(call.builder(), op::where, operands);
    result.may_be_mask =
        result.type == DType::int64 && (operands[1].may_be_mask || operands[2].may_be_mask);
    return result;
}

Term clip(Call& call) {
    Term result = call.take("a");
    for (const auto& [bound, operation] :
         {std::pair("low", &op::maximum), std::pair("high", &op::minimum)}) {
        if (call.count(bound) > 0) {
            result = apply(call.builder(), *operation, {std::move(result), call.take(bound)});
        }
    }
    return result;
}

/// The operand of a reduction, and its axis; or no axis, for all of them.
struct Folded {
    Term term;
    std::optional<std::size_t> axis;
};

// `flat` is no view of strides that are not known, but folding one is folding every axis.
Folded take_folded(Call& call) {
    const Expression& operand = call.take_expression("a");
    const FunctionCall* inner = call.lowerer().as_builtin_call(operand);
    const bool is_flat = inner != nullptr && inner->builtin->row().name == "flat" &&
                         inner->arguments.size() == 1 && inner->named.empty() &&
                         call.count("axis") == 0;
    Lowerer& lowerer = call.lowerer();
    Term term = lowerer.as_array(lowerer.evaluate(is_flat ? *inner->arguments[0] : operand));
    if (term.mark == Mark::row) {
        throw unsupported(fmt::format("takes {} of a transposed vector", call.name()));
    }
    const std::size_t axis = call.take_axis(term);
    const bool is_whole = is_flat || term.rank() == 1;
    return {std::move(term), is_whole ? std::nullopt : std::optional(axis)};
}

Term fold(Builder& builder, Reduction reduction, const Folded& folded) {
    const Term& term = folded.term;
    if (reduction != Reduction::sum) {
        const bool is_extreme = reduction == Reduction::minimum || reduction == Reduction::maximum;
        require_elements(
            builder, folded.axis ? term.shape[*folded.axis] : size_of(builder, term.shape),
            is_extreme ? reduction == Reduction::minimum ? "minimum" : "maximum" : "truth");
    }
    return plain(builder, folded.axis ? reduce(builder, reduction, term, *folded.axis)
                                      : reduce_all(builder, reduction, term));
}

template <Reduction Which>
Term reduced(Call& call) {
    return fold(call.builder(), Which, take_folded(call));
}

Term count_nonzero(Call& call) {
    Folded folded = take_folded(call);
    folded.term = cast(call.builder(), folded.term, DType::boolean);
    return fold(call.builder(), Reduction::sum, folded);
}

template <Reduction Which, const Operation& Pairwise>
Term extreme(Call& call) {
    if (call.count("a") < 2) {
        return reduced<Which>(call);
    }
    Term result = call.take("a");
    while (call.count("a") > 0) {
        result = apply(call.builder(), Pairwise, {std::move(result), call.take("a")});
    }
    return result;
}

template <Term (*Statistic)(Builder&, const Term&)>
Term of_all_axes(Call& call) {
    const Folded folded = take_folded(call);
    if (folded.axis) {
        throw unsupported(fmt::format("takes {} along one axis of several", call.name()));
    }
    return plain(call.builder(), Statistic(call.builder(), folded.term));
}

template <Reduction Which>
Term index_of(Call& call) {
    return index_of_extreme(call.builder(), Which, take_folded(call).term);
}

Term inner_product(Call& call) {
    const Term a = call.take("a");
    return plain(call.builder(), dot(call.builder(), a, call.take("b")));
}

Term outer_product(Call& call) {
    Builder& builder = call.builder();
    Terms factors = call.take_all();
    if (factors[0].rank() != 1 || factors[1].rank() != 1) {
        throw unsupported("takes the outer product of anything but vectors");
    }
    factors[0] = insert_axis(builder, std::move(factors[0]), 1);
    return apply(builder, op::multiply, std::move(factors));
}

Term flipped(Call& call) {
    const Term term = call.take("a");
    const std::size_t axis = call.take_axis(term);
    if (term.mark == Mark::row) {
        throw unsupported("flips a transposed vector");
    }
    call.lowerer().note_measured(term);
    return term.is_scalar() ? term : flip(call.builder(), term, axis);
}

Term transposed(Call& call) {
    return transpose(call.builder(), call.take("a"));
}

Term same(Call& call) {
    return call.take("a");
}

Term flattened(Call& call) {
    Term term = call.take("a");
    if (term.rank() != 1 || term.mark != Mark::none) {
        throw unsupported("flattens an array, other than to reduce it");
    }
    return term;
}

Term uniform_array(Builder& builder, int value, const routine::Sort& sort) {
    return {sort, Term::Form::uniform, builder.constant(Scalar(value).cast(sort.type))};
}

template <int Value>
Term filled(Call& call) {
    if (call.count("extent") == 0) {
        call.take_expression("extent");
    }
    const Extents shape = call.take_shape();
    return uniform_array(call.builder(), Value,
                         {call.take_type(DType::float64), shape, Mark::none});
}

template <int Value>
Term filled_like(Call& call) {
    const Term model = call.take("a");
    return uniform_array(call.builder(), Value,
                         {call.take_type(model.type), model.shape, model.mark});
}

Term range_of_integers(Call& call) {
    Builder& builder = call.builder();
    const auto take_end = [&](std::string_view parameter) {
        const Term end = call.take(parameter);
        if (!end.is_scalar() || end.type != DType::int64) {
            throw unsupported("gives arange anything but integers");
        }
        return end.value;
    };
    Register start = builder.integer(0);
    Register stop = take_end("start");
    if (call.count("stop") > 0) {
        start = std::exchange(stop, take_end("stop"));
    }
    const Register count = builder.subtract(builder.apply(op::maximum, stop, start), start);
    return apply(builder, op::add,
                 {positions(builder, {call.checked_extent(count)}), term_of(builder, start)});
}

Term joined_numbers(Call& call) {
    Terms items{call.take("a")};
    while (call.count("a") > 0) {
        items.push_back(call.take("a"));
    }
    if (!std::ranges::all_of(items, &Term::is_scalar)) {
        throw unsupported("joins anything but numbers with vstack");
    }
    Term vector = vector_of(call.builder(), items);
    vector.may_be_mask = false;
    return vector;
}

routine::Sort drawn_sort(Call& call, DType usual) {
    const Extents shape = call.take_shape();
    const DType type = call.take_type(usual);
    if (is_exact(usual) ? type != usual : kind_of(type) != Kind::real) {
        throw unsupported(fmt::format("draws {} values by {}", name_of(type), call.name()));
    }
    return {type, shape, shape.empty() ? Mark::scalar : Mark::none};
}

template <Draw Which>
Term random_reals(Call& call) {
    return call.lowerer().draw(Which, drawn_sort(call, DType::float64), routine::none);
}

Term random_integers(Call& call) {
    Builder& builder = call.builder();
    const Register low = integer_of(builder, call.take("low"));
    const Register high = integer_of(builder, call.take("high"));
    const auto error = [](const routine::Failure::Details& details) {
        return Error({"VALUE", "RANGE"}, "bad range {} to {}: the low end comes first", details[0],
                     details[1]);
    };
    builder.require(builder.apply(op::less_equal, low, high), {error, {low, high}});
    const Register choices = builder.add(builder.subtract(high, low), builder.integer(1));
    return apply(builder, op::add,
                 {call.lowerer().draw(Draw::integer, drawn_sort(call, DType::int64), choices),
                  term_of(builder, low)});
}

Extents extents_of(Call& call) {
    const Term term = call.take("a");
    call.lowerer().note_measured(term);
    return term.is_scalar() ? Extents{call.builder().integer(1)} : term.shape;
}

Term element_count(Call& call) {
    return term_of(call.builder(), size_of(call.builder(), extents_of(call)));
}

template <std::size_t Axis>
Term extent(Call& call) {
    const Extents shape = extents_of(call);
    return term_of(call.builder(), Axis < shape.size() ? shape[Axis] : call.builder().integer(1));
}

Term axis_count(Call& call) {
    return term_of(call.builder(), call.builder().integer(std::ssize(extents_of(call))));
}

struct Lowering {
    std::string_view name;
    Term (*lower)(Call& call);
};

constexpr Lowering lowerings[] = {
    {"all", reduced<Reduction::all>},
    {"any", reduced<Reduction::any>},
    {"arange", range_of_integers},
    {"argmax", index_of<Reduction::maximum>},
    {"argmin", index_of<Reduction::minimum>},
    {"axismax", reduced<Reduction::maximum>},
    {"axismin", reduced<Reduction::minimum>},
    {"cast", cast_to_type},
    {"clip", clip},
    {"cols", extent<1>},
    {"complex", make_complex},
    {"copy", same},
    {"count", count_nonzero},
    {"dimensions", axis_count},
    {"dot", inner_product},
    {"double", cast_by_name},
    {"flat", flattened},
    {"flip", flipped},
    {"int", cast_by_name},
    {"max", extreme<Reduction::maximum, op::maximum>},
    {"mean", of_all_axes<routine::mean>},
    {"min", extreme<Reduction::minimum, op::minimum>},
    {"norm", of_all_axes<routine::norm>},
    {"ones", filled<1>},
    {"ones_like", filled_like<1>},
    {"outer", outer_product},
    {"rand", random_reals<Draw::uniform>},
    {"randint", random_integers},
    {"randn", random_reals<Draw::normal>},
    {"rows", extent<0>},
    {"size", element_count},
    {"sum", reduced<Reduction::sum>},
    {"transpose", transposed},
    {"vstack", joined_numbers},
    {"where", choose_where},
    {"zeros", filled<0>},
    {"zeros_like", filled_like<0>},
};

Terms results_of(Call& call, const Function& row) {
    if (row.operation != nullptr) {
        return {apply(call.builder(), *row.operation, call.take_all())};
    }
    if (const auto* found = std::ranges::find(lowerings, row.name, &Lowering::name);
        found != std::end(lowerings)) {
        return {found->lower(call)};
    }
    if (std::ranges::find(dtype_table, row.name, &DTypeInfo::name) != dtype_table.end()) {
        return {cast_by_name(call)};
    }
    if (row.name != "shape") {
        throw unsupported(fmt::format("calls {}, which has no compiled form", row.name));
    }
    Terms extents;
    for (const Register one : extents_of(call)) {
        extents.push_back(term_of(call.builder(), one));
    }
    return extents;
}

}  // namespace

std::vector<Term> call_builtin(Lowerer& lowerer, const FunctionCall& call) {
    Call arguments(lowerer, call);
    Terms results = results_of(arguments, call.builtin->row());
    arguments.check_all_taken();
    for (Term& result : results) {
        result.whole_items = 0;
    }
    return results;
}

}  // namespace pinion::compile
