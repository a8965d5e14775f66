#include "runtime/warm_up.hpp"

#include <algorithm>
#include <limits>

#include "runtime/settings.hpp"

namespace pinion {
namespace {

// Work counts for this much however small it is, so that a loop is soon on the device.
constexpr double least_nanoseconds_of_work = 5e5;
constexpr double most_waits_in_warm_up = 8;

thread_local double nanoseconds_spent = 0;

double warm_up_nanoseconds() {
    return 1e6 * static_cast<double>(settings().warm_up);
}

}  // namespace

bool spend_warm_up(double nanoseconds) {
    nanoseconds_spent += std::max(nanoseconds, least_nanoseconds_of_work);
    return nanoseconds_spent < warm_up_nanoseconds();
}

void spend_warm_up_on_wait() {
    nanoseconds_spent += warm_up_nanoseconds() / most_waits_in_warm_up;
}

void end_warm_up() {
    nanoseconds_spent = std::numeric_limits<double>::infinity();
}

}  // namespace pinion
