#include "image/morphology/element.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "image/image.hpp"

namespace pinion {

StructuringElement StructuringElement::box(const Dims& size, const Array& image) {
    check_image(image);
    StructuringElement element;
    for (const std::int64_t extent : window_size(size, image)) {
        element.before_.push_back(extent / 2);
        element.after_.push_back((extent - 1) / 2);
    }
    return element;
}

StructuringElement StructuringElement::of(const Array& cells, const Array& image) {
    check_image(image);
    StructuringElement element;
    element.cells_ = Window::of(cells, image);
    const auto members = static_cast<std::int64_t>(element.cells_->size());
    if (members == 0) {
        throw Error({"VALUE", "EMPTY"}, "a structuring element needs a cell that is not zero");
    }
    if (members < cells.size()) {
        return element;
    }
    Shape size = cells.shape();
    while (size.size() < spatial_rank(image)) {
        size.insert(0, 1);
    }
    return box(size, image);
}

StructuringElement StructuringElement::connected(std::int64_t connectivity, const Array& image) {
    check_connectivity(connectivity, image);
    const Shape shape = Dims::filled(spatial_rank(image), 3);
    const Window cube = Window::box(shape);
    const Array cells(DType::boolean, shape);
    bool* is_member = cells.writable_host_data<bool>();
    for (std::size_t cell = 0; cell < cube.size(); ++cell) {
        std::int64_t differing = 0;
        for (std::size_t axis = 0; axis < cube.rank(); ++axis) {
            differing += std::abs(cube.step(cell, axis));
        }
        is_member[cell] = differing <= connectivity;
    }
    return of(cells, image);
}

StructuringElement StructuringElement::chosen(const std::optional<Dims>& size,
                                              const std::optional<Array>& element,
                                              const Array& image) {
    if (size && element) {
        throw Error({"USAGE"}, "give a size or an element, but not both");
    }
    return element ? of(*element, image) : box(size.value_or(Dims{3}), image);
}

StructuringElement StructuringElement::reflected() const {
    StructuringElement element;
    element.before_ = after_;
    element.after_ = before_;
    if (cells_) {
        element.cells_ = cells_->reflected();
    }
    return element;
}

StructuringElement StructuringElement::within(const Shape& extents) const {
    StructuringElement element = *this;
    for (std::size_t axis = 0; axis < before_.size(); ++axis) {
        element.before_[axis] = std::min(before_[axis], extents[axis]);
        element.after_[axis] = std::min(after_[axis], extents[axis]);
    }
    return element;
}

Dims StructuringElement::reach() const {
    Dims steps = Dims::filled(cells_ ? cells_->rank() : before_.size(), 0);
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
        if (!cells_) {
            steps[axis] = std::max(before_[axis], after_[axis]);
        }
        for (std::size_t cell = 0; cells_ && cell < cells_->size(); ++cell) {
            steps[axis] = std::max(steps[axis], std::abs(cells_->step(cell, axis)));
        }
    }
    return steps;
}

bool StructuringElement::holds_centre() const {
    if (is_box()) {
        return true;
    }
    for (std::size_t cell = 0; cell < cells_->size(); ++cell) {
        std::size_t axis = 0;
        while (axis < cells_->rank() && cells_->step(cell, axis) == 0) {
            ++axis;
        }
        if (axis == cells_->rank()) {
            return true;
        }
    }
    return false;
}

Window StructuringElement::window() const {
    if (cells_) {
        return *cells_;
    }
    Dims size;
    bool is_reflected = false;
    for (std::size_t axis = 0; axis < before_.size(); ++axis) {
        size.push_back(before_[axis] + 1 + after_[axis]);
        is_reflected = is_reflected || after_[axis] > before_[axis];
    }
    return is_reflected ? Window::box(size).reflected() : Window::box(size);
}

}  // namespace pinion
