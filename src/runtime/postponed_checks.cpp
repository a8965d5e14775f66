#include "runtime/postponed_checks.hpp"

#include <deque>

namespace pinion {
namespace {

struct PostponedChecks final : Counted {
    std::deque<WorkCheck> checks;
};

}  // namespace

void postpone_check(Device& device, WorkCheck check) {
    device.attachment<PostponedChecks>().checks.push_back(std::move(check));
}

void make_postponed_checks(Device& device) {
    std::deque<WorkCheck>& checks = device.attachment<PostponedChecks>().checks;
    while (!checks.empty()) {
        const std::optional<Error> fault = checks.front()();
        checks.pop_front();
        if (fault) {
            throw Error(*fault);
        }
    }
}

}  // namespace pinion
