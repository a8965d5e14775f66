#include "io/slabs.hpp"

#include "io/input_file.hpp"

namespace pinion {

std::string describe(const ArrayForm& form) {
    Shape extents = form.shape;
    if (!form.has_channels) {
        return fmt::format("{} {}", describe(extents), name_of(form.type));
    }
    extents.erase(extents.size() - 1);
    return fmt::format("{} {} with {} channels{}", describe(extents), name_of(form.type),
                       form.shape.back(), form.has_alpha ? ", the last of them alpha" : "");
}

ArrayForm image_form(DType type, std::int64_t height, std::int64_t width, std::int64_t channels,
                     bool has_alpha) {
    if (channels == 1) {
        return {type, {height, width}, false};
    }
    return {type, {height, width, channels}, true, has_alpha};
}

ArrayForm stack_form(ArrayForm form, std::int64_t count) {
    form.shape.insert(0, count);
    return form;
}

Array allocate(const ArrayForm& form) {
    return form.marked(Array(form.type, form.shape));
}

Array SlabSource::read_all() {
    decoded_bytes(form().type, form().shape);
    return read(0, form().shape[0]);
}

}  // namespace pinion
