#include "tcl/kernel/checks/steering.hpp"

namespace pinion::tcl::opencl {
namespace {

bool is_variable_at(Tokens tokens, std::size_t at) {
    return tokens[at].is_name() && (at == 0 || !tokens[at - 1].is_one_of({".", "->"}));
}

void collect_names(Tokens tokens, std::set<std::string>& names) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (is_variable_at(tokens, at)) {
            names.insert(tokens[at].text);
        }
    }
}

/// No less than the left operand of the operator at `at`.
Tokens left_of(Tokens tokens, std::size_t at) {
    std::size_t start = at;
    for (int depth = 0; start > 0; --start) {
        const Token& token = tokens[start - 1];
        depth += int{token.closes()} - int{token.opens()};
        if (depth < 0 || (depth == 0 && (token == "," || token.is_assignment()))) {
            break;
        }
    }
    return tokens.subspan(start, at - start);
}

/// No less than its right operands.
Tokens right_of(Tokens tokens, std::size_t at) {
    std::size_t end = at + 1;
    while (end < tokens.size() && !tokens[end].closes()) {
        end += group_length(tokens.subspan(end));
    }
    return tokens.subspan(at + 1, end - at - 1);
}

}  // namespace

void Steering::add_steering(Tokens expression) {
    collect_names(expression, steering_);
}

void Steering::add_source(const std::string& name, Tokens expression) {
    collect_names(expression, sources_[name]);
}

void Steering::add_source(const std::string& name, const std::string& source) {
    sources_[name].insert(source);
}

bool Steering::has_effect(Tokens expression) const {
    for (std::size_t at = 0; at < expression.size(); ++at) {
        const Token& token = expression[at];
        const bool is_call = token.is_name() && peek(expression, at + 1) == "(";
        if (is_call || token.is_assignment() || token.is_one_of({"[", "++", "--"}) ||
            memory_.contains(token.text)) {
            return true;
        }
    }
    return false;
}

void Steering::add_effects(Tokens expression) {
    for (std::size_t at = 0; at < expression.size(); ++at) {
        if (expression[at].is_one_of({"?", "&&", "||"}) && has_effect(right_of(expression, at))) {
            add_steering(left_of(expression, at));
        } else if (expression[at].is_assignment()) {
            const Tokens target = left_of(expression, at);
            for (std::size_t i = 0; i < target.size();) {
                if (is_variable_at(target, i)) {
                    add_source(target[i].text, right_of(expression, at));
                }
                i += target[i] == "[" ? group_length(target.subspan(i)) : 1;
            }
        }
    }
}

std::optional<std::set<std::string>> Steering::names() const {
    std::set<std::string> reached;
    std::vector<std::string> pending(steering_.begin(), steering_.end());
    while (!pending.empty()) {
        const std::string name = std::move(pending.back());
        pending.pop_back();
        if (memory_.contains(name)) {
            return std::nullopt;
        }
        const auto found = sources_.find(name);
        if (reached.insert(name).second && found != sources_.end()) {
            pending.insert(pending.end(), found->second.begin(), found->second.end());
        }
    }
    return reached;
}

}  // namespace pinion::tcl::opencl
