#include "io/csv/text.hpp"

#include <algorithm>
#include <array>

#include "io/csv/cell.hpp"
#include "io/csv/date.hpp"
#include "io/csv/element.hpp"

namespace pinion::csv {
namespace {

bool is_address(std::string_view cell) {
    constexpr std::size_t parts = 4;
    for (std::size_t part = 1; part <= parts; ++part) {
        const std::size_t end = part < parts ? cell.find('.') : cell.size();
        if (end == std::string_view::npos || !parse<std::uint8_t>(cell.substr(0, end))) {
            return false;
        }
        cell.remove_prefix(std::min(end + 1, cell.size()));
    }
    return true;
}

bool may_be_other_than_text(std::string_view cell) {
    return is_missing(cell) || is_number(cell) || is_date(cell) || truth_in(cell) ||
           is_formula_error(cell) || is_accounting_negative(cell);
}

}  // namespace

bool is_formula(std::string_view text) {
    // The last four are the wide forms of the first, which East Asian spreadsheets take too.
    constexpr std::array<std::string_view, 11> starts{
        "=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text = trim(text);
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return text.starts_with(start); });
}

bool is_identifier(std::string_view cell) {
    if (cell.size() < 2 ||
        !std::ranges::all_of(cell, [](char c) { return c >= '0' && c <= '9'; })) {
        return is_address(cell);
    }
    return cell.front() == '0' || !parse<std::uint64_t>(cell);
}

std::optional<bool> truth_in(std::string_view cell) {
    const bool is_true = is_word(cell, "true");
    return is_true || is_word(cell, "false") ? std::optional(is_true) : std::nullopt;
}

bool is_only_text(std::string_view cell) {
    return is_identifier(cell) || !may_be_other_than_text(cell);
}

bool has_text_mark(std::string_view cell) {
    if (!cell.starts_with(text_mark)) {
        return false;
    }
    // Text that itself starts with marks gets one more.
    cell.remove_prefix(std::min(cell.find_first_not_of(text_mark), cell.size()));
    cell = trim(cell);
    return is_formula(cell) || may_be_other_than_text(cell) || names_a_total(cell);
}

}  // namespace pinion::csv
