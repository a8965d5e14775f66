#include "lang/parse/expression_parser.hpp"

#include <algorithm>
#include <cmath>

#include "array/operations/table.hpp"
#include "base/system.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

constexpr std::size_t max_nesting = 256;

// Loosest first.
enum Level : int { either, both, comparison, sum, product, power };

struct BinaryOperator {
    std::string_view symbol;
    int level;
    Value (*apply)(const Value& left, const Value& right, const Dialect& dialect);
};

constexpr BinaryOperator binary_operators[] = {
    {"||", either, binary<op::logical_or>},
    {"&&", both, binary<op::logical_and>},
    {"<", comparison, binary<op::less>},
    {"<=", comparison, binary<op::less_equal>},
    {">", comparison, binary<op::greater>},
    {">=", comparison, binary<op::greater_equal>},
    {"==", comparison, binary<op::equal>},
    {"!=", comparison, binary<op::not_equal>},
    {"+", sum, binary<op::add>},
    {".+", sum, binary<op::add>},
    {"-", sum, binary<op::subtract>},
    {".-", sum, binary<op::subtract>},
    {"*", product, multiply},
    {".*", product, binary<op::multiply>},
    {"/", product, binary<op::divide>},
    {"./", product, binary<op::divide>},
    {"%", product, binary<op::remainder>},
    {"\\", product, left_divide},
    {"^", power, binary<op::power>},
    {".^", power, binary<op::power>},
    {"**", power, binary<op::power>},
    {".**", power, binary<op::power>},
};

const BinaryOperator* find_operator(const Token& token, int level) {
    for (const BinaryOperator& candidate : binary_operators) {
        if (candidate.level == level && candidate.symbol == token.text) {
            return &candidate;
        }
    }
    return nullptr;
}

// Whether the reciprocal is exact in float32 and in float64.
bool is_modest_power_of_two(double value) {
    int exponent = 0;
    return std::frexp(value, &exponent) == 0.5 && std::abs(exponent) < 100;
}

Chain::Link make_link(const BinaryOperator& found, ExpressionPtr operand) {
    const auto* literal = std::get_if<Value>(&operand->form);
    const Scalar* number = literal != nullptr ? literal->get_if<Scalar>() : nullptr;
    if (number != nullptr && !is_complex(number->type())) {
        if (found.level == power && number->as<double>() == 2) {
            return {found.symbol, raise_to_two, std::move(operand)};
        }
        if (found.symbol.ends_with('/') && is_modest_power_of_two(number->as<double>())) {
            return {found.symbol, divide_by_power_of_two, std::move(operand)};
        }
    }
    return {found.symbol, found.apply, std::move(operand)};
}

Value conjugate_transpose(const Value& a, const Dialect& dialect) {
    return adjoint(a.matrix(), 0, 1, dialect);
}

template <class Form>
ExpressionPtr make(Form form) {
    return std::make_unique<Expression>(Expression{std::move(form)});
}

}  // namespace

ExpressionParser::ExpressionParser(Script& script, const FunctionTable& functions,
                                   MakeText make_text)
    : source_(script.source),
      dialect_(*script.dialect),
      script_(script),
      functions_(functions),
      make_text_(make_text),
      tokens_(tokenize(source_)) {}

ExpressionParser::Nesting::Nesting(ExpressionParser& parser) : depth_(parser.depth_) {
    if (depth_ == max_nesting) {
        throw Error({"LIMIT", "DEPTH"}, "a script may nest only {} levels deep", max_nesting);
    }
    check_stack();
    ++depth_;
}

const Token& ExpressionParser::peek(std::size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& ExpressionParser::advance() {
    const Token& token = peek();
    ++next_;
    if (open_brackets_ > 0) {
        skip_newlines();
    }
    return token;
}

bool ExpressionParser::accept(std::string_view text) {
    if (!at(text)) {
        return false;
    }
    advance();
    return true;
}

void ExpressionParser::expect(std::string_view text) {
    if (!accept(text)) {
        fail_expecting(quote(text));
    }
}

void ExpressionParser::skip_newlines() {
    while (peek().type == Token::Type::newline) {
        ++next_;
    }
}

void ExpressionParser::fail_at(const Token& token, std::string_view problem) const {
    throw syntax_error(source_, token.text.data(), problem);
}

void ExpressionParser::fail_expecting(std::string_view what) const {
    std::string found = quote(peek().text);
    if (peek().type == Token::Type::end || peek().type == Token::Type::newline) {
        found = peek().type == Token::Type::end ? "the end of the script" : "the end of the line";
    }
    std::string_view hint = translate_syntax({peek().text.data(), source_.data() + source_.size()});
    if (next_ > 0 && tokens_[next_ - 1].text == "elif") {
        hint = translate_syntax("elif");
    }
    fail_at(peek(), fmt::format("expected {} but found {}{}{}", what, found,
                                hint.empty() ? "" : ": ", hint));
}

bool ExpressionParser::starts_expression(const Token& token) const {
    if (token.type == Token::Type::symbol) {
        return token.text.size() == 1 && token.text.find_first_of("({+-!") == 0;
    }
    return token.type != Token::Type::newline && token.type != Token::Type::end;
}

ExpressionPtr ExpressionParser::expression() {
    const Nesting nesting(*this);
    return chain(either);
}

ExpressionPtr ExpressionParser::operand(int level) {
    if (level == power) {
        return postfixed();
    }
    // A sign covers the whole product after it.
    return level == sum ? prefixed(product) : chain(level + 1);
}

ExpressionPtr ExpressionParser::chain(int level) {
    Chain result{operand(level), {}};
    while (const BinaryOperator* found = find_operator(peek(), level)) {
        if (level == comparison && !result.links.empty()) {
            fail_at(peek(), "comparisons do not chain: join them with &&");
        }
        advance();
        skip_newlines();
        // Taking a whole power here makes powers group from the right.
        result.links.push_back(
            make_link(*found, level >= product ? prefixed(power) : operand(level)));
    }
    return result.links.empty() ? std::move(result.first) : make(std::move(result));
}

ExpressionPtr ExpressionParser::prefixed(int level) {
    const bool has_prefix = at("-") || at("!") || at("+");
    if (!has_prefix && level != power) {
        return chain(level);
    }
    const Nesting nesting(*this);
    if (!has_prefix) {
        return chain(level);
    }
    const Token& sign = advance();
    if (sign.text == "+") {
        return prefixed(level);
    }
    if (sign.text == "-") {
        return make(Unary{"neg", unary<op::negate>, prefixed(level)});
    }
    ExpressionPtr negated = prefixed(dialect_.allows_misleading_syntax ? level : power);
    if (level == product && find_operator(peek(), product) != nullptr) {
        fail_at(sign, fmt::format("write (!a) {0} b or !(a {0} b), to say what \"!\" covers",
                                  peek().text));
    }
    return make(Unary{"not", unary<op::logical_not>, std::move(negated)});
}

template <class Item>
void ExpressionParser::bracketed_list(std::string_view close, const Item& item) {
    ++open_brackets_;
    advance();
    if (close != ")" || !at(close)) {
        do {
            item();
        } while (accept(","));
    }
    --open_brackets_;
    expect(close);
}

ExpressionPtr ExpressionParser::postfixed() {
    ExpressionPtr result = primary();
    for (std::size_t count = 0; at("'") || at("["); ++count) {
        if (count == max_rank) {
            fail_at(peek(), "too many indexings and transposes in a row");
        }
        if (accept("'")) {
            result = make(Unary{"'", conjugate_transpose, std::move(result)});
        } else {
            Indexing indexing{std::move(result), {}};
            bracketed_list("]", [&] { indexing.subscripts.push_back(subscript()); });
            result = make(std::move(indexing));
        }
    }
    return result;
}

Variable ExpressionParser::mention(std::string_view name) {
    const Symbol*& symbol = symbols_[name];
    if (symbol == nullptr) {
        const bool is_local = name.find("::") == std::string_view::npos;
        script_.symbols.push_back(std::make_unique<Symbol>(Symbol{
            make_text_(name), script_.symbols.size(), is_local, false, find_known_name(name)}));
        symbol = script_.symbols.back().get();
    }
    return {symbol};
}

bool ExpressionParser::at_leading_minus() const {
    std::size_t ahead = 0;
    while (at("(", ahead)) {
        ++ahead;
    }
    return at("-", ahead);
}

Subscript ExpressionParser::subscript() {
    const auto optional = [&] { return starts_expression(peek()) ? expression() : nullptr; };
    Subscript result{.starts_from_back = at_leading_minus(),
                     .is_quoted = peek().type == Token::Type::string};
    result.start = at(":") ? nullptr : expression();
    if (accept(":")) {
        result.is_slice = true;
        result.is_quoted = false;
        result.stops_from_back = at_leading_minus();
        result.stop = optional();
        if (accept(":")) {
            result.step = optional();
        }
    }
    return result;
}

ExpressionPtr ExpressionParser::primary() {
    switch (peek().type) {
        case Token::Type::number:
            return make(Value(parse_number(advance().text)));
        case Token::Type::string:
            return make(Value(make_text_(parse_string(advance().text))));
        case Token::Type::name: {
            const Token& name = advance();
            if (at("(")) {
                return call(name);
            }
            return make(mention(name.text));
        }
        default:
            break;
    }
    if (at("{")) {
        return array_literal();
    }
    if (!at("(")) {
        fail_expecting("a value");
    }
    ++open_brackets_;
    advance();
    ExpressionPtr inner = expression();
    --open_brackets_;
    expect(")");
    return inner;
}

// What is between the braces is a Tcl list of numbers, and is read as any other is.
ExpressionPtr ExpressionParser::array_literal() {
    const Token& open = peek();
    std::string list;
    const char* previous_end = open.text.data() + 1;
    for (std::size_t depth = 1; depth > 0;) {
        ++next_;
        const Token& token = peek();
        if (token.type == Token::Type::end) {
            fail_at(open, "this array has no closing brace");
        }
        depth += at("{") ? 1 : 0;
        depth -= at("}") ? 1 : 0;
        list.append(token.text.data() != previous_end ? " " : "")
            .append(depth > 0 ? token.text : "");
        previous_end = token.text.data() + token.text.size();
    }
    advance();
    try {
        const Value literal = Value(make_text_(list)).numeric();
        // In the script's own text, integers are not a mask that has lost its type.
        if (const auto* array = literal.get_if<Array>()) {
            array->storage().set_may_be_mask(false);
        }
        return make(literal);
    } catch (const Error& error) {
        fail_at(open, fmt::format("bad array literal: {}", error.what()));
    }
}

ExpressionPtr ExpressionParser::call(const Token& name) {
    FunctionCall result{make_text_(name.text), functions_.find(name.text), {}, {}};
    bracketed_list(")", [&] {
        if (peek().type == Token::Type::name && at("=", 1)) {
            std::string argument(advance().text);
            advance();
            result.named.push_back({std::move(argument), expression()});
        } else if (result.named.empty()) {
            result.arguments.push_back(expression());
        } else {
            fail_at(peek(), "an argument without a name must come before the named ones");
        }
    });
    return make(std::move(result));
}

}  // namespace pinion
