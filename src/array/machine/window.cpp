#include "array/machine/window.hpp"

#include <algorithm>

#include "array/core/placement.hpp"

namespace pinion::routine {
namespace {

constexpr std::int64_t least_even_steps = 8;
constexpr std::int64_t growth = 32;
constexpr std::int64_t most_ahead = std::int64_t{1} << 18;

}  // namespace

void Window::read(const Array& array, std::int64_t position, std::byte* element) {
    const std::size_t size = size_of(array.type());
    if (position - last_ == step_) {
        ++even_steps_;
    } else {
        step_ = position - last_;
        even_steps_ = 0;
        ahead_.reset();
    }
    last_ = position;
    if (even_steps_ < least_even_steps || array.storage().is_on_host()) {
        std::memcpy(element, array.storage().read(position).data(), size);
        return;
    }
    if (!ahead_ || next_ == ahead_->size()) {
        fetch(array);
    }
    std::memcpy(element, ahead_->host_bytes() + static_cast<std::size_t>(next_++) * size, size);
}

void Window::fetch(const Array& array) {
    const std::int64_t room = step_ > 0 ? array.storage().count() - 1 - last_ : last_;
    const std::int64_t left = step_ != 0 ? room / std::abs(step_) + 1 : most_ahead;
    const std::int64_t count = std::min({growth * even_steps_, most_ahead, left});
    ahead_ = to_host(array.view({{count}, {step_}, last_}));
    next_ = 0;
}

}  // namespace pinion::routine
