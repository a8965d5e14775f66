#include "io/csv/lines.hpp"

#include <csv.h>

#include <algorithm>
#include <cmath>

#include "io/csv/cell.hpp"
#include "io/csv/text.hpp"

namespace pinion::csv {
namespace {

/// Whether the name reads as one without quotes, whatever separator a reader tries.
bool is_plain_name(std::string_view name) {
    return is_prose(name) && name == trim(name) && !name.starts_with("\ufeff") &&
           name.find_first_of(",;:|\t\"\r\n#=") == std::string_view::npos &&
           !is_number(name.substr(name.rfind(' ') + 1));
}

}  // namespace

std::string number_text(const Scalar& value) {
    if (is_exact(value.type())) {
        return is_signed(value.type()) ? std::to_string(value.as<std::int64_t>())
                                       : std::to_string(value.as<std::uint64_t>());
    }
    const auto real = value.as<double>();
    if (std::isnan(real)) {
        return "NaN";
    }
    if (std::isinf(real)) {
        return real < 0 ? "-Inf" : "Inf";
    }
    return value.type() == DType::float32 ? fmt::format("{}", value.as<float>())
                                          : fmt::format("{}", real);
}

LineWriter::LineWriter(const CsvOptions& options, std::size_t width)
    : width_(width),
      decimal_(options.decimal.value_or('.')),
      separator_(options.separator.value_or(decimal_ == ',' ? ';' : ',')),
      is_mark_in_doubt_(decimal_ == ',' || separator_ == ';') {}

void LineWriter::add_number(std::string number) {
    std::replace(number.begin(), number.end(), '.', decimal_);
    // The first number with a mark settles it, and 1,234 could not.
    if (is_mark_in_doubt_ && number.find(decimal_) != std::string::npos) {
        number.insert(std::min(number.find('e'), number.size()),
                      decimal_shown_by(number) ? "" : "0");
        is_mark_in_doubt_ = false;
    }
    add_cell(number, quotes_numbers());
}

void LineWriter::add_text(std::string_view text) {
    const bool do_spaces_part = separator_ == ' ' || width_ == 1;
    const bool is_lost_among_spaces = text.empty() || text.find(' ') != std::string_view::npos;
    add_cell(text, text.find_first_of(",;|\t\"\r\n#") != std::string_view::npos ||
                       text.find(separator_) != std::string_view::npos || text != trim(text) ||
                       (do_spaces_part && is_lost_among_spaces));
}

void LineWriter::add_names(const Texts& names, bool needs_quotes, bool do_quotes_tell) {
    needs_quotes = needs_quotes || std::ranges::any_of(names, [&](const std::string& name) {
                       return !is_plain_name(name) || name.find(separator_) != std::string::npos;
                   });
    for (const std::string& name : names) {
        const bool is_marked = is_formula(name) || trim(name).starts_with(text_mark) ||
                               (!do_quotes_tell && !is_prose(trim(name)));
        add_cell(is_marked ? text_mark + name : name, needs_quotes);
    }
}

std::string LineWriter::finish() {
    line_.back() = '\n';
    return std::exchange(line_, {});
}

void LineWriter::add_cell(std::string_view cell, bool is_quoted) {
    if (is_quoted) {
        std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), 0);
        csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
        line_ += quoted;
    } else {
        line_ += cell;
    }
    line_ += separator_;
}

}  // namespace pinion::csv
