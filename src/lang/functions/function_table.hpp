#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/functions/function.hpp"

namespace pinion {

struct NamedArgument {
    std::string_view name;
    Value value;
};

/// A row of the function table, with its parameters parsed.
class Builtin {
public:
    struct Parameter {
        std::string_view name;
        /// As the row spells it; empty if there is none.
        std::string_view default_text;
        Value default_value;
        bool is_required = false;
        bool takes_rest = false;
        bool by_name_only = false;
    };

    Builtin(const Function& row, const FunctionGroup& group);

    const Function& row() const { return *row_; }
    std::string_view group() const { return group_; }
    const std::vector<Parameter>& parameters() const { return parameters_; }
    std::size_t required_count() const { return required_count_; }

    /// As in `sum(a, axis=0)`.
    std::string call_usage() const;
    /// As in `a ?axis? ?-axis value?`, without the command's name.
    std::string command_usage() const;

    Nature nature() const { return nature_; }

    /// Matches arguments to parameters. Gives nothing if there are too many or too few.
    std::optional<List> bind(List positional, std::span<const NamedArgument> named,
                             const Dialect& dialect) const;

    /// Runs the implementation on what `bind` gave.
    Value call(const List& arguments, Caller& caller) const;

private:
    Value invoke(const List& arguments, Caller& caller) const;
    Value with_kept_axes(const List& arguments, const Value& result) const;
    void pass_on_doubt(const List& arguments, const Value& result) const;

    const Function* row_;
    std::string_view group_;
    Nature nature_;
    bool keeps_masks_;
    std::vector<Parameter> parameters_;
    std::size_t required_count_ = 0;
    /// The parameter `axis=0`, if there is one.
    std::optional<std::size_t> axis_;
    /// For a row that reduces, its parameter `axis`. The last parameter is then `keepdims`.
    std::optional<std::size_t> folded_;
};

/// Every function, by name. It never changes, so threads share it.
class FunctionTable {
public:
    explicit FunctionTable(const std::vector<const FunctionGroup*>& groups);

    /// Null if there is none.
    const Builtin* find(std::string_view name) const;

    /// In the order of their groups and rows.
    const std::vector<Builtin>& all() const { return builtins_; }

private:
    std::vector<Builtin> builtins_;
    std::map<std::string_view, const Builtin*> by_name_;
};

}  // namespace pinion
