#include "io/tiff/axes.hpp"

namespace pinion {

std::string axes_note(const ArrayForm& form) {
    const bool has_channels = form.has_channels && form.shape.size() > 1;
    const std::size_t rank = form.shape.size() - (has_channels ? 1 : 0);
    const bool has_one_page = rank == 3 && form.shape[0] == 1;
    const bool has_one_channel = has_channels && form.shape.back() == 1;
    if (rank > 1 && !has_one_page && !has_one_channel) {
        return {};
    }
    std::string extents;
    for (const std::int64_t extent : form.shape) {
        extents += fmt::format("{}{}", extents.empty() ? "" : ", ", extent);
    }
    return fmt::format(R"({{"shape": [{}], "axes": "{}Y{}{}"}})", extents, rank == 3 ? "Q" : "",
                       rank > 1 ? "X" : "", has_channels ? "S" : "");
}

ArrayForm noted_form(const ArrayForm& plain, std::string_view note) {
    const auto has_axis = [&](char letter) { return note.find(letter) != std::string_view::npos; };
    const bool is_page = plain.shape.size() == (plain.has_channels ? 3 : 2);
    ArrayForm form = plain;
    if (has_axis('S') && !plain.has_channels) {
        form.shape.push_back(1);
        form.has_channels = true;
    }
    if (is_page && has_axis('Q')) {
        form.shape.insert(0, 1);
    } else if (is_page && !has_axis('X') && plain.shape[1] == 1) {
        form.shape.erase(1);
    }
    // A program that crops a file may leave its note as it was.
    return !note.empty() && axes_note(form) == note ? form : plain;
}

}  // namespace pinion
