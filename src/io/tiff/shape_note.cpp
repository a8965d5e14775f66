#include <fmt/format.h>

#include <cmath>

#include "io/tiff/notes.hpp"

namespace pinion {
namespace {

/// What lies between a key's opening and the next `end`.
std::string_view text_after(std::string_view text, std::string_view opening, char end) {
    const std::size_t place = text.find(opening);
    text = place == std::string_view::npos ? "" : text.substr(place + opening.size());
    return text.substr(0, text.find(end));
}

}  // namespace

std::optional<TiffNotes> read_shape_note(std::string_view description, const ArrayForm& page) {
    const Numbers extents = finite_numbers(text_after(description, R"("shape": [)", ']'), ',');
    const std::string_view letters = text_after(description, R"("axes": ")", '"');
    const auto is_extent = [](double n) { return n >= 1 && n < 1e15 && n == std::floor(n); };
    if (!description.starts_with('{') || extents.size() >= max_rank ||
        !std::all_of(extents.begin(), extents.end(), is_extent)) {
        return std::nullopt;
    }
    TiffNotes notes;
    notes.has_columns = letters != "Y" && letters != "YS";
    notes.has_channels = letters.ends_with('S');

    Numbers of_page(page.shape.begin(), page.shape.end());
    if (notes.has_channels && !page.has_channels) {
        of_page.push_back(1);
    }
    if (!notes.has_columns && of_page[1] == 1) {
        of_page.erase(of_page.begin() + 1);
    }
    if (extents.size() < of_page.size() || (!notes.has_columns && page.shape[1] > 1) ||
        !std::is_permutation(of_page.begin(), of_page.end(), extents.end() - of_page.size())) {
        return std::nullopt;
    }
    for (std::size_t axis = 0; axis + of_page.size() < extents.size(); ++axis) {
        const char capital = letters.size() == extents.size() ? letters[axis] : 'Q';
        const bool is_named = std::string_view("TZC").find(capital) != std::string_view::npos &&
                              letters.find(capital) == axis;
        notes.axes.push_back({is_named ? static_cast<char>(capital - 'A' + 'a') : 'i',
                              static_cast<std::int64_t>(extents[axis])});
    }
    return notes;
}

bool tells_of_one_directory(std::string_view description) {
    return description.find(R"("truncated": true)") != std::string_view::npos;
}

std::string shape_note(const ArrayForm& form) {
    const bool has_channels = form.has_channels && form.shape.size() > 1;
    const std::size_t rank = form.shape.size() - (has_channels ? 1 : 0);
    const bool has_one_channel = has_channels && form.shape.back() == 1;
    if ((rank == 2 || (rank == 3 && form.shape[0] > 1)) && !has_one_channel) {
        return {};
    }
    return fmt::format(R"({{"shape": [{}], "axes": "{}{}{}"}})", fmt::join(form.shape, ", "),
                       std::string(std::max<std::size_t>(rank, 2) - 2, 'Q'), rank > 1 ? "YX" : "Y",
                       has_channels ? "S" : "");
}

}  // namespace pinion
