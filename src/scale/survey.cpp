#include "scale/survey.hpp"

#include <algorithm>

namespace pinion::scale {

Error unsteady_command_error() {
    return Error({"TILED", "WHOLE"},
                 "the command asks about the whole array, but does not do the same on every call");
}

bool Survey::end_pass(std::int64_t total) {
    if (answered_ == entries_.size()) {
        return false;
    }
    if (gathered_.empty() || gathered_.back() != total) {
        throw unsteady_command_error();
    }
    Question& question = *entries_.back().question;
    if (question.end_pass()) {
        ++answered_;
        if (question.fixes_slabs()) {
            fixed_ = gathered_;
        }
    }
    gathered_.clear();
    return true;
}

bool Survey::needs_same_slabs() const {
    return std::any_of(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.question->fixes_slabs(); });
}

std::optional<Rows> Survey::fixed_slab(std::int64_t first) const {
    const auto end = std::upper_bound(fixed_.begin(), fixed_.end(), first);
    return end != fixed_.end() ? std::optional(Rows{first, *end}) : std::nullopt;
}

Question& Visit::ask(std::string_view name, const Reach& reach,
                     const std::function<std::unique_ptr<Question>()>& pose,
                     const std::function<void(Question&)>& gather) {
    try {
        // Without the rows that it needs, the slab is tried again.
        if (!stop_ && place_.has_halo(reach.rows())) {
            if (asked_ == survey_.entries_.size()) {
                survey_.entries_.push_back({std::string(name), pose()});
            }
            const Survey::Entry& entry = survey_.entries_[asked_];
            if (entry.name != name) {
                throw unsteady_command_error();
            }
            if (asked_ < survey_.answered_) {
                ++asked_;
                return *entry.question;
            }
            if (place_.own.first != (survey_.gathered_.empty() ? 0 : survey_.gathered_.back())) {
                throw unsteady_command_error();
            }
            gather(*entry.question);
            survey_.gathered_.push_back(place_.own.end);
        }
    } catch (const Error& error) {
        failure_ = error;
    }
    if (!stop_) {
        stop_ = reach;
    }
    throw Error({"TILED", "PASS"}, "{} has yet to see the other slabs", name);
}

std::optional<Reach> Visit::stop() const {
    if (failure_) {
        throw Error(*failure_);
    }
    return stop_;
}

}  // namespace pinion::scale
