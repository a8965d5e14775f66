#include "lang/slabs/follow.hpp"

#include <algorithm>
#include <map>

#include "lang/slabs/questions.hpp"
#include "lang/slabs/rules.hpp"

namespace pinion::slabs {
namespace {

Follow find_rule(std::string_view name) {
    static const auto& by_name = *[] {
        auto* table = new std::map<std::string_view, Follow>;
        for (const std::span<const Rule> rules : {array_rules(), image_rules()}) {
            for (const Rule& rule : rules) {
                for (std::string_view names = rule.names; !names.empty();) {
                    const std::string_view first = names.substr(0, names.find(' '));
                    names.remove_prefix(std::min(first.size() + 1, names.size()));
                    table->emplace(first, rule.follow);
                }
            }
        }
        return table;
    }();
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

bool draws_random_numbers(std::string_view name) {
    return name == "rand" || name == "randn" || name == "randint";
}

}  // namespace

Value follow_call(Tracker& tracker, std::string_view name,
                  std::span<const Builtin::Parameter> parameters, const List& arguments,
                  const Implementation& implementation) {
    Call call(tracker, name, parameters, arguments, implementation);
    if (draws_random_numbers(name)) {
        call.refuse("gives each slab other numbers");
    }
    if (call.involves_slab() && tracker.visit() != nullptr) {
        for (const auto ask : {ask_reduction, ask_about_image}) {
            if (std::optional<Value> answer = ask(call)) {
                return *answer;
            }
        }
    }
    const Follow rule = call.involves_slab() ? find_rule(name) : nullptr;
    return rule != nullptr ? rule(call) : call.run();
}

}  // namespace pinion::slabs
