#include "io/csv/cell.hpp"

#include <algorithm>
#include <array>

namespace pinion::csv {
namespace {

/// Takes the first of `choices` that starts `text` off its front; gives nothing if none does.
std::string_view take_one_of(std::string_view& text,
                             std::initializer_list<std::string_view> choices) {
    for (const std::string_view choice : choices) {
        if (!text.empty() && text.front() == choice.front() && text.starts_with(choice)) {
            text.remove_prefix(choice.size());
            return choice;
        }
    }
    return {};
}

std::string_view take_digits(std::string_view& text) {
    const auto* const end =
        std::find_if(text.begin(), text.end(), [](char c) { return c < '0' || c > '9'; });
    const std::string_view digits(text.begin(), end);
    text.remove_prefix(digits.size());
    return digits;
}

void move_sign(std::string_view& text, std::string& number) {
    const std::string_view sign = take_one_of(text, {"+", "-", "\u2212"});
    if (!sign.empty() && sign != "+") {
        number += '-';
    }
}

/// Moves the digits before the decimal mark; false if they are grouped other than by thousands.
bool move_whole_part(std::string_view& text, char decimal, std::string& number) {
    const std::string_view first = take_digits(text);
    number += first;
    const std::string_view mark =
        take_one_of(text, {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"});
    if (mark.empty()) {
        return true;
    }
    if (first.empty() || first.size() > 3 || first.front() == '0') {
        return false;
    }
    do {
        const std::string_view group = take_digits(text);
        if (group.size() != 3) {
            return false;
        }
        number += group;
    } while (!take_one_of(text, {mark}).empty());
    return true;
}

/// Whether the cell is only digits, perhaps with a minus sign and a point, as most are.
bool is_plain(std::string_view cell, char decimal) {
    cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
    if (take_digits(cell).empty()) {
        return false;
    }
    if (decimal == '.' && cell.starts_with('.')) {
        cell.remove_prefix(1);
        take_digits(cell);
    }
    return cell.empty();
}

}  // namespace

std::optional<std::string> plain_number(std::string_view cell, char decimal) {
    if (is_plain(cell, decimal)) {
        return std::string(cell);
    }
    std::string number;
    move_sign(cell, number);
    if (is_word(cell, "inf") || is_word(cell, "infinity") || is_word(cell, "nan")) {
        return number.append(cell);
    }

    if (!move_whole_part(cell, decimal, number)) {
        return std::nullopt;
    }
    if (cell.starts_with(decimal)) {
        cell.remove_prefix(1);
        number.append(".").append(take_digits(cell));
    }
    if (number.find_first_not_of("-.") == std::string::npos) {
        return std::nullopt;
    }

    if (!take_one_of(cell, {"e", "E"}).empty()) {
        number += 'e';
        move_sign(cell, number);
        const std::string_view exponent = take_digits(cell);
        if (exponent.empty()) {
            return std::nullopt;
        }
        number += exponent;
    }
    return cell.empty() ? std::optional(std::move(number)) : std::nullopt;
}

bool is_number(std::string_view cell) {
    return is_plain(cell, '.') || plain_number(cell, '.') || plain_number(cell, ',');
}

bool is_whole(std::string_view cell) {
    return is_number(cell) && cell.find_first_not_of("+-0123456789") == std::string_view::npos;
}

std::optional<char> decimal_shown_by(std::string_view cell) {
    if (cell.find_first_of(".,") == std::string_view::npos) {
        return std::nullopt;
    }
    const bool by_point = plain_number(cell, '.').has_value();
    const bool by_comma = plain_number(cell, ',').has_value();
    return by_point == by_comma ? std::nullopt : std::optional(by_point ? '.' : ',');
}

// "Na" is sodium, so that word counts only in capitals.
bool is_missing(std::string_view cell) {
    return cell.empty() || cell == "NA" || is_word(cell, "n/a") || is_word(cell, "#n/a") ||
           is_word(cell, "null");
}

bool is_formula_error(std::string_view cell) {
    return (cell.starts_with('#') && cell.ends_with('!')) || cell == "#NAME?";
}

bool is_accounting_negative(std::string_view cell) {
    if (cell.starts_with('(') && cell.ends_with(')')) {
        return is_number(cell.substr(1, cell.size() - 2));
    }
    return cell.ends_with('-') && is_number(cell.substr(0, cell.size() - 1));
}

bool names_a_total(std::string_view cell) {
    static constexpr std::array<std::string_view, 9> words{
        "total", "totals", "total:", "grand total", "sum", "mean", "average", "median", "stdev"};
    return std::ranges::any_of(words, [&](std::string_view word) { return is_word(cell, word); });
}

bool is_spoilt_number(std::string_view cell) {
    const std::size_t start = cell.find_first_not_of("+-.,($");
    return (start != std::string_view::npos && cell[start] >= '0' && cell[start] <= '9') ||
           is_formula_error(cell);
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    if (!text.empty() && text.front() > ' ' && text.back() > ' ' &&
        text.front() != no_break_space.front() && text.back() != no_break_space.back()) {
        return text;
    }
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {std::string_view(" "), no_break_space}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

bool is_word(std::string_view cell, std::string_view word) {
    return std::equal(cell.begin(), cell.end(), word.begin(), word.end(), [](char c, char lower) {
        return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower;
    });
}

}  // namespace pinion::csv
