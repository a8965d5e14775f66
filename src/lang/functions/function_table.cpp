#include "lang/functions/function_table.hpp"

#include <algorithm>

#include "array/operations/elementwise.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/parse/lexer.hpp"
#include "lang/run/caller.hpp"
#include "lang/slabs/follow.hpp"

namespace pinion {
namespace {

Value parse_default(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    if (text.front() == '"') {
        return text.substr(1, text.size() - 2);
    }
    const bool is_negative = text.front() == '-';
    const Scalar size = parse_number(text.substr(is_negative ? 1 : 0));
    if (!is_negative) {
        return size;
    }
    return is_exact(size.type()) ? Value(-size.as<std::int64_t>()) : Value(-size.as<double>());
}

std::vector<Builtin::Parameter> parse_parameters(std::string_view list) {
    std::vector<Builtin::Parameter> parameters;
    bool by_name_only = false;
    while (!list.empty()) {
        const std::string_view entry = list.substr(0, list.find(", "));
        list.remove_prefix(std::min(entry.size() + 2, list.size()));
        if (entry == "*") {
            by_name_only = true;
            continue;
        }
        Builtin::Parameter parameter{.name = entry.substr(0, entry.find_first_of("=."))};
        std::string_view suffix = entry.substr(parameter.name.size());
        parameter.takes_rest = suffix.starts_with("...");
        suffix.remove_prefix(parameter.takes_rest ? 3 : 0);
        parameter.is_required = suffix.empty();
        parameter.by_name_only = by_name_only;
        parameter.default_text = parameter.is_required ? "" : suffix.substr(1);
        parameter.default_value = parse_default(parameter.default_text);
        by_name_only = by_name_only || parameter.takes_rest;
        parameters.push_back(std::move(parameter));
    }
    return parameters;
}

// A selection is never one, and looking would compact it.
const Array* find_row(const Value& value) {
    const Array* array = value.get_if<SelectionPtr>() == nullptr ? value.find_array() : nullptr;
    return array != nullptr && array->is_row() ? array : nullptr;
}

// What `axis` is an axis of: the first argument, unless a signal `x` comes after its filter.
const Value& operand_of_axis(std::span<const Builtin::Parameter> parameters, const List& values) {
    for (std::size_t i = 1; i < parameters.size() && parameters[i].is_required; ++i) {
        if (parameters[i].name == "x") {
            return values[i];
        }
    }
    return values.front();
}

// Work along the length of a transposed vector gives another.
Value row_if_from_row(Value result, const Value& operand) {
    const auto* array = result.get_if<Array>();
    const bool is_row = find_row(operand) != nullptr && array != nullptr && array->rank() == 2 &&
                        array->extent(0) == 1;
    return is_row ? array->with_mark(Mark::row) : std::move(result);
}

}  // namespace

Builtin::Builtin(const Function& row, const FunctionGroup& group)
    : row_(&row),
      group_(group.title),
      nature_(row.nature != Nature::pure ? row.nature : group.nature),
      keeps_masks_(row.keeps_masks || group.keeps_masks),
      parameters_(parse_parameters(row.parameters)) {
    if (parameters_.size() != row.arity) {
        throw std::logic_error(fmt::format("the row of {} does not match its code", row.name));
    }
    for (const Parameter& parameter : parameters_) {
        required_count_ += parameter.is_required && !parameter.by_name_only ? 1 : 0;
        if (parameter.name == "axis" && parameter.default_text == "0") {
            axis_ = static_cast<std::size_t>(&parameter - parameters_.data());
        }
        if (parameter.name == "axis" && (row.reduces || group.reduces)) {
            folded_ = static_cast<std::size_t>(&parameter - parameters_.data());
        }
    }
    if (folded_) {
        parameters_.push_back(parse_parameters("*, keepdims=0").front());
    }
}

std::string Builtin::call_usage() const {
    const bool has_star = folded_ && parameters_.end()[-2].by_name_only;
    const std::string_view added = has_star ? ", keepdims=0" : ", *, keepdims=0";
    return fmt::format("{}({}{})", row_->name, row_->parameters, folded_ ? added : "");
}

std::string Builtin::command_usage() const {
    std::string usage;
    for (const Parameter& parameter : parameters_) {
        usage += usage.empty() ? "" : " ";
        if (parameter.takes_rest) {
            usage += parameter.is_required ? fmt::format("{} ", parameter.name) : "";
            usage += fmt::format("?{} ...?", parameter.name);
        } else if (parameter.by_name_only) {
            usage += fmt::format("?-{} value?", parameter.name);
        } else {
            usage += parameter.is_required ? std::string(parameter.name)
                                           : fmt::format("?{}?", parameter.name);
        }
    }
    return usage;
}

std::optional<List> Builtin::bind(List positional, std::span<const NamedArgument> named,
                                  const Dialect& dialect) const {
    List values = std::move(positional);
    std::size_t given = 0;
    for (; given < values.size(); ++given) {
        if (given == parameters_.size() || parameters_[given].by_name_only) {
            return std::nullopt;
        }
        if (parameters_[given].takes_rest) {
            const auto first = values.begin() + static_cast<std::ptrdiff_t>(given);
            List rest(std::make_move_iterator(first), std::make_move_iterator(values.end()));
            values.erase(first, values.end());
            values.emplace_back(std::move(rest));
        }
    }
    values.resize(parameters_.size());

    std::uint64_t named_already = 0;
    for (const NamedArgument& argument : named) {
        const auto found = std::find_if(
            parameters_.begin(), parameters_.end(),
            [&](const Parameter& one) { return one.name == argument.name && !one.takes_rest; });
        if (found == parameters_.end()) {
            throw Error({"USAGE"}, "unknown argument {}: should be \"{}\"", quote(argument.name),
                        call_usage());
        }
        const auto index = static_cast<std::size_t>(found - parameters_.begin());
        if (index < given || (named_already >> index & 1U) != 0) {
            throw Error({"USAGE"}, "argument {} of {} is given twice", quote(argument.name),
                        row_->name);
        }
        named_already |= std::uint64_t{1} << index;
        values[index] = argument.value;
    }

    for (std::size_t i = given; i < parameters_.size(); ++i) {
        if ((named_already >> i & 1U) == 0) {
            if (parameters_[i].is_required) {
                return std::nullopt;
            }
            values[i] = parameters_[i].default_value;
            const Array* first =
                i == axis_ ? find_row(operand_of_axis(parameters_, values)) : nullptr;
            if (first != nullptr && (!dialect.ignores_ones || row_->origin == Origin::pinion)) {
                check_default_axis(row_->name, *first);
            }
        }
    }
    return values;
}

Value Builtin::call(const List& arguments, Caller& caller) const {
    if (slabs::Tracker* tracker = slabs::Tracker::current()) {
        return slabs::follow_call(*tracker, row_->name, parameters_, arguments,
                                  [&](const List& given) { return invoke(given, caller); });
    }
    return invoke(arguments, caller);
}

Value Builtin::invoke(const List& arguments, Caller& caller) const {
    Arguments converting{arguments, caller.dialect(), caller};
    try {
        Value result = with_fitting_groups([&] { return row_->call(converting); });
        if (keeps_masks_) {
            pass_on_doubt(arguments, result);
        }
        if (folded_ && from_value<bool>(arguments.back())) {
            return with_kept_axes(arguments, result);
        }
        return axis_ ? row_if_from_row(std::move(result), operand_of_axis(parameters_, arguments))
                     : result;
    } catch (const Error& error) {
        if (!converting.converting) {
            throw;
        }
        throw error.within(fmt::format("argument \"{}\" of {}",
                                       parameters_[*converting.converting].name, row_->name));
    }
}

// The operands are `a` and `b`. Any axes before those that they leave are a quantile's.
Value Builtin::with_kept_axes(const List& arguments, const Value& result) const {
    const List operands = parameters_[0].takes_rest ? arguments[0].items() : List{arguments[0]};
    if (operands.size() > 1) {
        throw Error({"USAGE"}, "{} takes keepdims only with one array", row_->name);
    }
    Shape shape = operands[0].array().shape();
    if (parameters_[1].name == "b") {
        const Shape other = arguments[1].array().shape();
        const bool has_vector = shape.size() == 1 || other.size() == 1;
        shape = !has_vector ? broadcast_shape(shape, other) : shape.size() == 1 ? other : shape;
    }
    const Value& axes = arguments[*folded_];
    for (const std::int64_t axis :
         resolve_axes(axes.is_absent() ? Axes{0} : axes.whole_numbers(), shape.size())) {
        shape[static_cast<std::size_t>(axis)] = 1;
    }
    const Array totals = result.array();
    if (parameters_[1].name == "q" && !arguments[1].array().is_scalar()) {
        shape.insert(0, arguments[1].array().size());
    }
    // A single total has been widened to a number, but as an array it must not widen its readers.
    const DType type = operands[0].array().type();
    const bool was_widened = totals.is_number() && !is_exact(type) && !is_exact(totals.type());
    const DType narrow = is_complex(totals.type()) ? complex_type(type) : part_type(type);
    return reshape(was_widened ? cast(totals, narrow) : totals, shape);
}

// Integers that may be a mask's text may still be that once they have been rearranged.
void Builtin::pass_on_doubt(const List& arguments, const Value& result) const {
    const auto* array = result.get_if<Array>();
    if (array == nullptr || array->type() != DType::int64 || array->is_scalar()) {
        return;
    }
    const auto may_be_mask = [](const Value& value) {
        const Array given = value.array();
        return !given.is_scalar() && given.storage().may_be_mask();
    };
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const std::string_view name = parameters_[i].name;
        if (name != "a" && name != "b" && name != "img") {
            continue;
        }
        const List items = parameters_[i].takes_rest ? arguments[i].items() : List{arguments[i]};
        if (std::any_of(items.begin(), items.end(), may_be_mask)) {
            array->storage().set_may_be_mask(true);
        }
    }
}

FunctionTable::FunctionTable(const std::vector<const FunctionGroup*>& groups) {
    for (const FunctionGroup* group : groups) {
        for (const Function& row : group->functions) {
            builtins_.emplace_back(row, *group);
        }
    }
    for (const Builtin& builtin : builtins_) {
        if (!by_name_.emplace(builtin.row().name, &builtin).second) {
            throw std::logic_error(fmt::format("{} has two rows", builtin.row().name));
        }
    }
}

const Builtin* FunctionTable::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
}

}  // namespace pinion
