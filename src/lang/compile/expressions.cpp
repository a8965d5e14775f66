// The lowerer's expressions.

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/routine/statistics.hpp"
#include "base/system.hpp"
#include "lang/compile/lowerer.hpp"
#include "lang/run/operators.hpp"

namespace pinion::compile {
namespace {

// Each element takes an instruction.
constexpr std::int64_t most_literal_elements = 256;

// Null unless the subscripts are one key in quotes.
const Value* key_of(const Indexing& indexing) {
    const Subscript& first = indexing.subscripts[0];
    return indexing.subscripts.size() == 1 && first.is_quoted
               ? std::get_if<Value>(&first.start->form)
               : nullptr;
}

Term array_of(routine::Builder& builder, const std::vector<Term>& items, routine::Sort sort) {
    const routine::BufferId buffer = add_scratch(builder, sort.type, sort.shape);
    for (std::int64_t i = 0; i < std::ssize(items); ++i) {
        builder.store(buffer, builder.integer(i), routine::none,
                      builder.cast(items[static_cast<std::size_t>(i)].value, sort.type));
    }
    return whole(builder, buffer, sort);
}

}  // namespace

Term vector_of(routine::Builder& builder, const std::vector<Term>& items) {
    routine::Sort common = items.front();
    for (const Term& item : items) {
        if (!item.is_scalar() || (builder.is_serial() && !item.is_number())) {
            throw routine::unsupported("makes a list of anything but plain numbers");
        }
        const bool is_firm = !common.is_number() || !item.is_number();
        common = {.type = common_type(common, item), .is_firm = is_firm};
    }
    routine::Sort sort{
        common.type, {builder.integer(std::ssize(items))}, Mark::none, common.type == DType::int64};
    for (std::size_t i = 0; i < items.size(); ++i) {
        const Register item = items[i].value;
        if (kind_of(items[i].type) != kind_of(sort.type) && !is_exact(sort.type)) {
            sort.whole_items |= builder.life_of(item) == routine::Life::constant
                                    ? routine::whole_item(i, builder.value_of(item), sort.type)
                                    : routine::unknown_items;
        }
    }
    return array_of(builder, items, sort);
}

Error mixed_items_error() {
    return routine::unsupported(
        "needs the items of a list that may mix integers and reals: make "
        "it an array with double()");
}

// `each` gives its function the elements of an array, which is seldom meant if that indexes them.
Term Lowerer::as_array(Term term) {
    if (!term.is_scalar()) {
        return term;
    }
    if (surroundings_.frame == nullptr) {
        throw routine::unsupported(
            "takes a number for an array: a whole array goes in as a global, such as ::table");
    }
    note_measured(term);
    term.shape = {builder_.integer(1)};
    term.mark = Mark::none;
    return term;
}

Term Lowerer::evaluate(const Expression& expression) {
    check_stack();
    Term term = std::visit([this](const auto& form) { return evaluate(form); }, expression.form);
    if (std::holds_alternative<Unary>(expression.form) ||
        std::holds_alternative<Chain>(expression.form)) {
        term.whole_items = 0;
    }
    if (scope_->script.dialect->ignores_ones && !term.is_scalar() &&
        symbol_of(expression) == nullptr) {
        throw routine::unsupported("works on arrays by VecTcl's rules");
    }
    // Whether Tcl then holds it as an int64 depends on its value.
    if (builder_.is_serial() && term.is_scalar() && term.type == DType::uint64) {
        throw routine::unsupported("works on single uint64 values");
    }
    return term;
}

Term Lowerer::evaluate(const Value& constant) {
    if (const auto* number = constant.get_if<Scalar>()) {
        return constant_term(builder_, *number);
    }
    const auto* array = constant.get_if<Array>();
    if (array == nullptr || array->size() > most_literal_elements) {
        throw routine::unsupported(array == nullptr ? "uses text" : "has a long array in its text");
    }
    std::vector<Term> items;
    for (std::int64_t i = 0; i < array->size(); ++i) {
        items.push_back(constant_term(builder_, array->storage().read(i)));
    }
    routine::Sort sort{array->type(), {}, array->mark()};
    for (const std::int64_t extent : array->shape()) {
        sort.shape.push_back(builder_.integer(extent));
    }
    return array->is_scalar() ? items[0] : array_of(builder_, items, sort);
}

// Nothing for a variable of the routine's own, or of a vproc's.
std::optional<Source> Lowerer::source_of(const Symbol& symbol) const {
    if (scope_->locals[symbol.slot] || scope_->arguments[symbol.slot]) {
        return std::nullopt;
    }
    if (scope_->procedure == nullptr) {
        return Source{&symbol};
    }
    return Value(symbol.name).text().starts_with("::")
               ? std::optional(Source{.global = symbol.name})
               : std::nullopt;
}

std::optional<Source> Lowerer::source_of(const Expression& expression) const {
    if (const Symbol* symbol = symbol_of(expression)) {
        return scope_->survey[*symbol].changes() == 0 ? source_of(*symbol) : std::nullopt;
    }
    const auto* indexing = std::get_if<Indexing>(&expression.form);
    const Value* key = indexing != nullptr ? key_of(*indexing) : nullptr;
    std::optional<Source> source = key != nullptr ? source_of(*indexing->base) : std::nullopt;
    if (source) {
        source->keys.push_back(key->text());
    }
    return source;
}

Imports::Import& Lowerer::import(const Source& source) {
    const Symbol* const symbol = source.symbol;
    if (symbol == nullptr || script_scope_->survey[*symbol].changes() == 0) {
        return imports_.add(builder_, surroundings_, source, Use::read);
    }
    const auto widened = adjustments_.widened.find(symbol);
    return imports_.add(
        builder_, surroundings_, source,
        adjustments_.tallied.contains(symbol) ? Use::tally : Use::write,
        widened != adjustments_.widened.end() ? std::optional(widened->second) : std::nullopt);
}

Term Lowerer::read_import(const Source& source) {
    const Imports::Import& found = import(source);
    if (found.form) {
        return settled(builder_, found.term);
    }
    const std::string name = Value(*source.name()).text();
    if (source.symbol != nullptr && !builder_.is_serial() && source.keys.empty() &&
        !surroundings_.frame->find(*source.symbol)) {
        throw unset_variable(*source.symbol);
    }
    throw routine::unsupported(fmt::format(
        "reads {}, which {}holds no number or array",
        quote(source.keys.empty() ? name : fmt::format("{}[\"{}\"]", name, source.keys.back())),
        builder_.is_serial() ? "has a trace or " : ""));
}

Term Lowerer::evaluate(const Variable& variable) {
    const Symbol& symbol = *variable.symbol;
    if (const std::optional<Source> source = source_of(symbol)) {
        return read_import(*source);
    }
    if (scope_->arguments[symbol.slot]) {
        return *scope_->arguments[symbol.slot];
    }
    if (scope_->locals[symbol.slot]) {
        return locals_.read(local_of(symbol));
    }
    if (symbol.known != nullptr && symbol.known->value) {
        return constant_term(builder_, Scalar(*symbol.known->value));
    }
    if (!symbol.is_local) {
        throw routine::unsupported("names a variable of a namespace without its leading ::");
    }
    throw unset_variable(symbol);
}

std::vector<routine::IndexTerm> Lowerer::evaluate(const std::vector<Subscript>& subscripts) {
    const auto end = [&](const ExpressionPtr& given,
                         bool has_minus) -> std::optional<routine::SliceEnd> {
        if (!given) {
            return std::nullopt;
        }
        return {{integer_of(builder_, evaluate(*given)), has_minus}};
    };
    std::vector<routine::IndexTerm> indices;
    for (const Subscript& subscript : subscripts) {
        if (!subscript.is_slice) {
            indices.emplace_back(evaluate(*subscript.start));
            continue;
        }
        indices.emplace_back(
            routine::SliceTerm{end(subscript.start, subscript.starts_from_back),
                               end(subscript.stop, subscript.stops_from_back),
                               subscript.step ? integer_of(builder_, evaluate(*subscript.step))
                                              : builder_.integer(1)});
    }
    return indices;
}

Term Lowerer::evaluate(const Indexing& indexing) {
    if (const Value* key = key_of(indexing)) {
        std::optional<Source> source = source_of(*indexing.base);
        if (!source) {
            throw routine::unsupported("looks up a key in a value that is not the same throughout");
        }
        source->keys.push_back(key->text());
        return read_import(*source);
    }
    Term base = as_array(evaluate(*indexing.base));
    base.whole_items = 0;
    return select(builder_, std::move(base), evaluate(indexing.subscripts));
}

const Operation& Lowerer::operation_named(std::string_view name) const {
    const Builtin* builtin = surroundings_.environment.find_function(name);
    if (builtin == nullptr || builtin->row().operation == nullptr) {
        throw routine::unsupported(fmt::format("uses {}", name));
    }
    return *builtin->row().operation;
}

Term Lowerer::evaluate(const Unary& unary) {
    Term operand = evaluate(*unary.operand);
    if (unary.name != "'") {
        return apply(builder_, operation_named(unary.name), {std::move(operand)});
    }
    return transpose(builder_,
                     is_complex(operand.type) ? apply(builder_, op::conj, {operand}) : operand);
}

Term Lowerer::evaluate(const Chain& chain) {
    Term result = evaluate(*chain.first);
    for (const Chain::Link& link : chain.links) {
        Term operand = evaluate(*link.operand);
        if (link.apply == raise_to_two) {
            result = square(builder_, result);
        } else if (link.symbol == "*" && !result.is_scalar() && !operand.is_scalar()) {
            result = plain(builder_, matrix_product(builder_, result, operand));
        } else {
            result =
                apply(builder_, link.symbol == "*" ? op::multiply : operation_named(link.symbol),
                      {std::move(result), std::move(operand)});
        }
    }
    return result;
}

}  // namespace pinion::compile
