#include "lang/parse/symbols.hpp"

#include <algorithm>

namespace pinion {

Variable Symbols::mention(std::string_view name) {
    History& history = histories_[name];
    if (history.symbol == nullptr) {
        history.symbol =
            script_.symbols.emplace_back(std::make_unique<Symbol>(Symbol{make_text_(name)})).get();
    }
    return {history.symbol, name.data()};
}

Symbols::History& Symbols::history_of(const Variable& variable) {
    const Foreign& name = variable.symbol->name;
    return histories_.find(name.methods().text(name.object()))->second;
}

void Symbols::note_read(const Variable& variable, const char* loop) {
    history_of(variable).reads.push_back({variable.place, loop});
}

void Symbols::forget_read(const Variable& variable) {
    std::vector<Read>& reads = history_of(variable).reads;
    const auto is_this = [&](const Read& read) { return read.place == variable.place; };
    reads.erase(std::prev(std::find_if(reads.rbegin(), reads.rend(), is_this).base()));
}

void Symbols::note_assignment(const Variable& variable, const char* end) {
    history_of(variable).assignments.push_back(end);
}

void Symbols::mark_last_reads() {
    for (auto& [name, history] : histories_) {
        if (name.find("::") != std::string_view::npos) {
            continue;
        }
        if (history.reads.empty()) {
            history.symbol->is_unread = true;
            continue;
        }
        // In a loop, a read that comes before the variable is set sees the last pass's value.
        const Read last = history.reads.back();
        const auto first_in_loop =
            std::find_if(history.reads.begin(), history.reads.end(),
                         [&](const Read& read) { return read.loop == last.loop; });
        const auto comes_first = [&](const char* end) {
            return end > last.loop && end <= first_in_loop->place;
        };
        if (last.loop == nullptr ||
            std::any_of(history.assignments.begin(), history.assignments.end(), comes_first)) {
            history.symbol->last_read = last.place;
        }
    }
}

}  // namespace pinion
