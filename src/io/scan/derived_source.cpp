#include "io/scan/derived_source.hpp"

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace {

class DerivedSource final : public ImageSource {
public:
    DerivedSource(ImageInfo info, std::function<Array(const Cutout&)> read)
        : read_(std::move(read)) {
        info_ = std::move(info);
    }

    Array read_box(const Cutout& box) override {
        const ArrayForm part = form_of(box);
        return box.count.contains(0) ? allocate(part)
                                     : part.marked(reshape(dense_on_host(read_(box)), box.count));
    }

private:
    std::function<Array(const Cutout&)> read_;
};

}  // namespace

std::unique_ptr<ImageSource> derived_source(ImageInfo info,
                                            std::function<Array(const Cutout&)> read) {
    return std::make_unique<DerivedSource>(std::move(info), std::move(read));
}

std::unique_ptr<ImageSource> page_of(std::unique_ptr<ImageSource> whole,
                                     std::optional<std::int64_t> page) {
    if (!page) {
        return whole;
    }
    const Shape& shape = whole->form().shape;
    const std::size_t leading = whole->info().calibration.axes.find('y');
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < leading; ++axis) {
        count *= shape[axis];
    }
    Cutout plane = Cutout().within(shape);
    std::int64_t rest = resolve_page(*page, count);
    for (std::size_t axis = leading; axis-- > 0; rest /= shape[axis]) {
        plane.start[axis] = rest % shape[axis];
        plane.count[axis] = 1;
    }

    ImageInfo info = whole->info().part(plane);
    for (std::size_t axis = 0; axis < leading; ++axis) {
        info.form.shape.erase(0);
    }
    info.calibration.axes.erase(0, leading);
    info.calibration.interval.reset();
    info.calibration.keep_space_axes(2);
    info.calibration.has_uneven_slices = false;
    return derived_source(
        std::move(info), [=, source = std::shared_ptr(std::move(whole))](const Cutout& box) {
            Cutout part = plane;
            std::copy(box.start.begin(), box.start.end(), part.start.begin() + leading);
            std::copy(box.count.begin(), box.count.end(), part.count.begin() + leading);
            return source->read_box(part);
        });
}

}  // namespace pinion
