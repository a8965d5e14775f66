// The lowerer's assignments.

#include <algorithm>

#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"
#include "lang/compile/lowerer.hpp"

namespace pinion::compile {
namespace {

using routine::unsupported;

// Unlike an operand, a target keeps its width even when it has one element.
DType type_to_hold(DType target, const Term& value) {
    return value.is_number() ? promote_with_number(target, kind_of(value.type))
                             : promote(target, value.type);
}

Reduction reduction_by(const Operation* operation) {
    if (operation == &op::add || operation == &op::multiply) {
        return operation == &op::add ? Reduction::sum : Reduction::product;
    }
    return operation == &op::minimum ? Reduction::minimum : Reduction::maximum;
}

DType widest_of(DType type) {
    return type == DType::uint64 ? type : Scalar(type).widened().type();
}

// A `bool` array stays one while it is given only 0 and 1.
Term as_truth(routine::Builder& builder, const Term& value) {
    const auto compared = [&](const Operation& comparison, std::int64_t bound) {
        return apply(builder, comparison, {value, term_of(builder, builder.integer(bound))});
    };
    const routine::Failure failure = routine::failing_with(
        Error({"VALUE", "RANGE"}, "a bool array holds only 0 and 1: convert it before the loop"));
    require_all(builder, compared(op::greater_equal, 0), failure);
    require_all(builder, compared(op::less_equal, 1), failure);
    return cast(builder, value, DType::boolean);
}

}  // namespace

Locals::Local Lowerer::own_local(const Symbol& symbol) const {
    if (!scope_->locals[symbol.slot]) {
        throw unsupported(fmt::format("assigns to {}, which is not its own variable",
                                      quote(Value(symbol.name).text())));
    }
    return local_of(symbol);
}

void Lowerer::lower(const Assignment& assignment, bool gives_result) {
    const Target& first = assignment.targets.front();
    const Symbol& symbol = *first.variable.symbol;
    if (!builder_.is_serial() && scope_->procedure == nullptr && !scope_->locals[symbol.slot] &&
        scope_->survey[symbol].is_total()) {
        const std::optional<Imports::Form>& form = import({&symbol}).form;
        if (!form || form->rank == 0) {
            contribute(*as_contribution(assignment));
            return;
        }
    }
    std::vector<Local> reads;
    for (const Target& target : assignment.targets) {
        const std::optional<Local> local = scope_->locals[target.variable.symbol->slot];
        if (local && (assignment.operation != nullptr || !target.subscripts.empty())) {
            reads.push_back(*local);
        }
    }
    const auto write = [&] {
        if (assignment.targets.size() > 1) {
            share_out(assignment);
            return;
        }
        Term value = evaluate(*assignment.value);
        if (assignment.needs_scalar && !value.is_scalar()) {
            throw Error({"VALUE", "SHAPE"},
                        "*= takes a scalar: use .*= for an elementwise product");
        }
        prepare_store(first, assignment.operation, std::move(value))();
        if (gives_result) {
            give({locals_.read(own_local(symbol))}, *scope_->given);
            locals_.jump(*scope_->after_call);
        }
    };
    with_operands([&](const VisitExpression& visit) { for_each_operand(assignment, visit); }, write,
                  std::move(reads));
}

// The passes' part of a total starts from the identity, in a type that holds all its terms.
void Lowerer::contribute(const Contribution& contribution) {
    const Reduction reduction = reduction_by(contribution.operation);
    const auto part_for = [&](DType type) {
        const auto found = std::ranges::find(totals_, contribution.total, &TotalPart::total);
        if (found != totals_.end()) {
            return found->value;
        }
        const Register part = builder_.input(type);
        builder_.routine().initial[part] = fold_for(reduction, type).identity;
        builder_.export_register(part);
        return totals_.emplace_back(TotalPart{contribution.total, reduction, part}).value;
    };
    const auto for_each = [&](const VisitExpression& visit) {
        std::ranges::for_each(contribution.parts, [&](const auto& part) { visit(*part.value); });
    };
    with_operands(for_each, [&] {
        const auto widened = adjustments_.widened.find(contribution.total);
        const DType type = widened != adjustments_.widened.end()
                               ? widened->second
                               : widest_of(read_import({contribution.total}).type);
        for (const Contribution::Part& part : contribution.parts) {
            const Term term = evaluate(*part.value);
            if (!term.is_scalar()) {
                throw Error({"VALUE", "SHAPE"},
                            "can't bring an array into a total that is a number");
            }
            if (const DType wider = promote(type, widest_of(term.type)); wider != type) {
                throw Widening{contribution.total, wider};
            }
            const Register total = part_for(type);
            const Operation& operation =
                part.is_subtracted ? op::subtract : *contribution.operation;
            builder_.move(total, builder_.apply(operation, total, builder_.cast(term.value, type)));
        }
    });
}

void Lowerer::share_out(const Assignment& assignment) {
    const std::vector<Target>& targets = assignment.targets;
    std::vector<Term> items = evaluate_items(*assignment.value);
    if (items.size() == 1 && !items[0].is_scalar() &&
        as_builtin_call(*assignment.value) == nullptr) {
        const Term array = std::exchange(items, {})[0];
        same_extent(builder_, array.shape[0], builder_.integer(std::ssize(targets)));
        if (array.whole_items == routine::unknown_items) {
            throw mixed_items_error();
        }
        for (std::int64_t i = 0; i < std::ssize(targets); ++i) {
            Term item = select(builder_, array, {term_of(builder_, builder_.integer(i))});
            const bool is_whole = i < routine::most_told_items && (array.whole_items >> i & 1) != 0;
            items.push_back(is_whole ? term_of(builder_, builder_.cast(item.value, DType::int64))
                                     : std::move(item));
        }
    }
    if (items.size() != targets.size()) {
        throw Error({"VALUE", "LIST"}, "the value has {} item{}, but {} are assigned", items.size(),
                    items.size() == 1 ? "" : "s", targets.size());
    }
    // All the places are found before any is written, so none may depend on an earlier target.
    std::vector<std::function<void()>> stores;
    for (const Target& target : targets) {
        Survey subscripts(scope_->script);
        for_each_operand(target.subscripts, [&](const Expression& one) { subscripts.add(one); });
        for (const Target& earlier : std::span(targets).first(stores.size())) {
            const Symbol* const symbol = earlier.variable.symbol;
            const bool is_replaced = symbol == target.variable.symbol && earlier.subscripts.empty();
            if (subscripts[*symbol].reads > 0 || (is_replaced && !target.subscripts.empty())) {
                throw unsupported("assigns to a place that depends on an earlier target");
            }
        }
        stores.push_back(prepare_store(target, nullptr, detached(builder_, items[stores.size()])));
    }
    for (const std::function<void()>& store : stores) {
        store();
    }
}

// The value that `place op= value` stores, before it takes the type of the place.
Term Lowerer::value_to_store(const Term& place, const Operation* operation, Term value) {
    if (operation == nullptr) {
        const bool keeps_mask =
            place.type == DType::boolean && kind_of(value.type) == Kind::integer;
        return keeps_mask ? as_truth(builder_, value) : value;
    }
    if (!value.is_scalar()) {
        value = fit(builder_, std::move(value), place.shape);
    } else if (is_widest(place.type)) {
        const DType type = type_to_hold(place.type, value);
        value = cast(builder_, std::move(value), type);
    }
    return apply(builder_, *operation, {settled(builder_, place), std::move(value)});
}

// In a `for`, what a pass reads of it would have a type that depends on the passes before.
void Lowerer::check_widening(const Symbol& target, DType from, DType to, bool is_updated) const {
    const Usage& usage = scope_->survey[target];
    if (kind_of(from) != kind_of(to) && !is_exact(to) && (usage.reads > 0 || is_updated)) {
        throw Error({"PARALLEL", "RACE"},
                    "it reads {} as {}, and also stores a {} in it: convert it before the loop",
                    quote(Value(target.name).text()), name_of(from), name_of(to));
    }
}

// Makes the checks, and gives what makes the change.
std::function<void()> Lowerer::prepare_store(const Target& target, const Operation* operation,
                                             Term value) {
    const Symbol& symbol = *target.variable.symbol;
    const std::optional<Local> local = scope_->locals[symbol.slot];
    if (!target.path.empty() || target.is_points) {
        throw unsupported(target.is_points ? "assigns to at()" : "assigns to an item of a dict");
    }
    if (target.subscripts.empty() && operation == nullptr) {
        if (value.whole_items == routine::unknown_items && can_resume()) {
            throw mixed_items_error();
        }
        return [this, own = own_local(symbol), value] { locals_.assign(own, value); };
    }
    Term array = local || scope_->procedure != nullptr ? locals_.read(own_local(symbol))
                                                       : read_import({&symbol});
    // A write makes an array of a list.
    if (std::exchange(array.whole_items, 0) != 0 && local) {
        value = detached(builder_, std::move(value));
        locals_.assign(*local, array);
        array = locals_.read(*local);
    }
    if (array.is_scalar() && target.subscripts.empty()) {
        value = value_to_store(array, operation, fit(builder_, std::move(value), {}));
        value = adopt(builder_, value, type_to_hold(array.type, value));
        return [this, own = own_local(symbol), value] { locals_.assign(own, value); };
    }
    // An element of another array goes in as a plain number would.
    value.is_firm = false;
    Term place =
        target.subscripts.empty() ? array : locate(builder_, array, evaluate(target.subscripts));
    if (scope_->script.dialect->ignores_ones && !place.is_scalar()) {
        throw unsupported("works on arrays by VecTcl's rules");
    }
    if (adjustments_.tallied.contains(&symbol)) {
        return prepare_tally(symbol, std::move(place), *operation, std::move(value));
    }
    value = value_to_store(place, operation, std::move(value));
    if (const DType type = type_to_hold(array.type, value); type != array.type) {
        if (builder_.is_serial()) {
            throw unsupported("stores a value that changes the type of its array");
        }
        if (!local) {
            check_widening(symbol, array.type, type,
                           operation == &op::divide || operation == &op::power);
            throw Widening{&symbol, type};
        }
        locals_.assign(*local, cast(builder_, array, type));
        return prepare_store(target, nullptr, detached(builder_, std::move(value)));
    }
    const routine::Write write =
        prepare_write(builder_, std::move(place), adopt(builder_, std::move(value), array.type));
    return [this, write] { commit(builder_, write); };
}

std::function<void()> Lowerer::prepare_tally(const Symbol& symbol, Term place,
                                             const Operation& operation, Term value) {
    const DType type = compute_type(TypeRule::arithmetic, type_to_hold(place.type, value));
    if (type != place.type) {
        throw Widening{&symbol, type};
    }
    if (is_complex(type)) {
        throw unsupported(
            "adds complex values to elements that passes share: keep the two parts apart");
    }
    if (is_exact(type) || !is_exact(value.type)) {
        value = adopt(builder_, std::move(value), type);
    }
    if (!is_exact(value.type)) {
        routine::BufferId& reals = import({&symbol}).real_tally;
        if (reals == routine::none) {
            reals = builder_.add_buffer({routine::Buffer::Role::tally, DType::float64});
        }
        place.view.buffer = reals;
    }
    value = cast(builder_, std::move(value), builder_.buffer(place.view.buffer).type);
    if (&operation == &op::subtract) {
        value = apply(builder_, op::negate, {std::move(value)});
    }
    const routine::Write write = prepare_write(builder_, std::move(place), std::move(value));
    return [this, write] { commit(builder_, write); };
}

}  // namespace pinion::compile
