#include "runtime/activity.hpp"

#include <utility>

namespace pinion {
namespace {

thread_local Stats thread_totals;
thread_local Trace* innermost_trace = nullptr;
thread_local std::string_view current_reason = "a function needs its values";

}  // namespace

Stats& stats() {
    return thread_totals;
}

Trace::Trace() : outer_(std::exchange(innermost_trace, this)) {}

Trace::~Trace() {
    innermost_trace = outer_;
}

Trace* Trace::active() {
    return innermost_trace;
}

void Trace::add(TraceEntry entry) {
    entry.reason = current_reason;
    for (Trace* trace = this; trace != nullptr; trace = trace->outer_) {
        trace->entries_.push_back(entry);
    }
}

Reason::Reason(std::string_view text)
    : outer_(std::exchange(current_reason, text.empty() ? current_reason : text)) {}

Reason::~Reason() {
    current_reason = outer_;
}

}  // namespace pinion
