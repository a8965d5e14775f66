#pragma once

#include <map>
#include <string_view>

#include "lang/parse/syntax.hpp"

namespace pinion {

/// Makes a value of the scripting language from text.
using MakeText = Foreign (*)(std::string_view text);

/// The variables of a script, as the parser meets them in order.
class Symbols {
public:
    Symbols(Script& script, MakeText make_text) : script_(script), make_text_(make_text) {}

    /// `name` points into the script's source.
    Variable mention(std::string_view name);

    /// `loop` is where the outermost enclosing loop starts, or null.
    void note_read(const Variable& variable, const char* loop);
    /// Undoes the last `note_read` of what turned out to be the target of `=`.
    void forget_read(const Variable& variable);
    /// `end` is where the statement that sets all of the variable ends.
    void note_assignment(const Variable& variable, const char* end);

    /// Marks the last read of each local, after which its value need not be kept. A wrong mark
    /// would cost time but change no result, because a deferred array is computed on demand.
    void mark_last_reads();

private:
    struct Read {
        const char* place;
        const char* loop;
    };

    struct History {
        Symbol* symbol = nullptr;
        std::vector<Read> reads;
        std::vector<const char*> assignments;
    };

    History& history_of(const Variable& variable);

    Script& script_;
    MakeText make_text_;
    std::map<std::string_view, History> histories_;
};

}  // namespace pinion
