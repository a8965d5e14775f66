#pragma once

#include "lang/run/environment.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// The variables and commands that an interpreter's current frame sees.
class TclEnvironment final : public Environment {
public:
    explicit TclEnvironment(Tcl_Interp* interp) : interp_(interp) {}

    Tcl_Interp* interp() const { return interp_; }

    Value get(const Foreign& name) override;
    std::optional<Value> find_target(const Foreign& name) override;
    std::optional<Value> find(const Foreign& name) override;
    Foreign set(const Foreign& name, const Value& value) override;
    Foreign update(const Foreign& name, Value current, std::span<const Index> part,
                   const std::function<void(Array&)>& change) override;
    bool is_traced(const Foreign& name) override;
    bool has_alias(const Foreign& name, std::span<const Foreign> others) override;
    std::optional<Value> find_item(const Foreign& dict, const std::string& key) override;
    bool is_tcl_array(const Foreign& name) override;
    Value item(const Foreign& dict, const std::string& key) override;
    Foreign with_item(const Foreign* variable, const std::optional<Value>& dict,
                      std::span<const std::string> keys, const Value& item) override;
    Foreign exported(const Value& value) override;
    const Builtin* find_function(std::string_view name) override;
    Command find_command(const FunctionCall& call, Space space) override;
    Callee identify(Command command) override;
    bool takes_name(Command command, std::size_t argument) override;
    Value call(const Foreign& name, const List& arguments,
               std::span<const NamedArgument> named) override;
    void check_depth(std::size_t depth) override;
    std::exception_ptr failure_in(const Foreign& name, std::size_t line) override;
    bool check_interrupt() override;

private:
    Tcl_Command find_in_numarray(Tcl_Obj* name) const;
    bool is_proc(Tcl_Command command) const;
    Obj ask(std::initializer_list<std::string_view> question, Tcl_Obj* subject) const;

    Tcl_Interp* interp_;
};

}  // namespace pinion::tcl
