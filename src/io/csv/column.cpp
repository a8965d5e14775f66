#include "io/csv/column.hpp"

#include <algorithm>
#include <cmath>

#include "array/shape/create.hpp"
#include "io/csv/cell.hpp"
#include "io/csv/element.hpp"
#include "io/csv/text.hpp"

namespace pinion::csv {
namespace {

constexpr std::array<std::string_view, 3> order_names{"dmy", "mdy", "ymd"};

/// A column's dates in one order.
struct DateReading {
    DateOrder order;
    std::vector<double> moments;
    std::size_t failures = 0;
    std::size_t first_failure = 0;

    void add(const std::optional<SpeltDate>& date) {
        const std::optional<double> moment =
            date ? date->moment(order) : std::optional<double>(NAN);
        if (!moment && failures++ == 0) {
            first_failure = moments.size();
        }
        moments.push_back(moment.value_or(NAN));
    }
};

}  // namespace

void Column::add(const Row& row) {
    bytes_ += row.text(position_);
    ends_.push_back(bytes_.size());
}

MarkEvidence Column::survey() {
    if (type_ && std::holds_alternative<Spelling>(*type_)) {
        return {};
    }
    MarkEvidence marks;
    std::size_t numbers = 0;
    std::size_t words = 0;
    bool is_spoilt = false;
    for (std::size_t row = 0; row < height(); ++row) {
        const std::string_view value = cell(row);
        if (is_absent(value)) {
            continue;
        }
        if (!type_ && is_identifier(value)) {
            return {};
        }
        if (!is_number(value)) {
            is_spoilt = true;
            if (!type_ && advice_on_spoilt(value).empty() && !are_strays(++words, height())) {
                return {};
            }
            continue;
        }
        ++numbers;
        // Once a point has shown, another cell that has one tells nothing new.
        if (!(marks.point && plain_number(value, '.')) &&
            value.find_first_of(".,") != std::string_view::npos) {
            const std::optional<char> shown = decimal_shown_by(value);
            auto& first = shown == '.' ? marks.point : shown == ',' ? marks.comma : marks.doubt;
            first = first.value_or(row);
        }
    }
    // Whole numbers among words are names, as those of chromosomes are.
    const bool has_fractions = marks.point || marks.comma || marks.doubt;
    if (words > 0 && !(has_fractions && are_strays(words, numbers))) {
        return {};
    }
    if (numbers > 0 || !is_spoilt) {
        marks_ = marks;
    }
    return marks;
}

Item Column::convert(char decimal) const {
    if (type_ == ColumnType(Spelling::text)) {
        return as_text();
    }
    if (const DType* type = type_ ? std::get_if<DType>(&*type_) : nullptr) {
        const std::optional<Array> truths = *type == DType::boolean ? as_truths() : std::nullopt;
        return truths ? *truths : as_numbers(*type, decimal);
    }
    if (marks_ && !(decimal == '.' ? marks_->comma : marks_->point)) {
        for (const DType type : {DType::int64, DType::uint64}) {
            if (const std::optional<Array> wholes = as_exact(type, decimal)) {
                return *wholes;
            }
        }
        return as_numbers(DType::float64, decimal);
    }
    if (const std::optional<Array> dates = as_dates()) {
        return *dates;
    }
    const std::optional<Array> truths = as_truths();
    return truths ? Item(*truths) : Item(as_text());
}

std::string_view Column::text(std::size_t row) const {
    const std::size_t start = row > 0 ? ends_[row - 1] : 0;
    return std::string_view(bytes_).substr(start, ends_[row] - start);
}

std::string_view Column::cell(std::size_t row) const {
    return trim(text(row));
}

std::string Column::place(std::size_t row) const {
    return context_.outline.place(context_.lines[row], position_);
}

bool Column::is_absent(std::string_view cell) const {
    // -999 stands for -999.0 too.
    const auto is_meant = [&](const std::string& word) {
        const std::optional<double> number = parse<double>(word);
        if (word == cell || !number) {
            return word == cell;
        }
        const char decimal = decimal_shown_by(cell).value_or('.');
        return number == parse<double>(plain_number(cell, decimal).value_or(""));
    };
    return is_missing(cell) || std::ranges::any_of(context_.meaning.missing, is_meant);
}

Error Column::bad_cell(std::size_t row, std::string_view complaint) const {
    return Error({"FILE", "CELL"}, "{}: {} {}{}", place(row), quote(cell(row)), complaint,
                 type_ ? "" : "; missing= can make it NaN, or types= the column text");
}

Texts Column::as_text() const {
    Texts texts;
    texts.reserve(height());
    for (std::size_t row = 0; row < height(); ++row) {
        texts.emplace_back(text(row).substr(has_text_mark(text(row)) ? 1 : 0));
    }
    return texts;
}

Array Column::as_numbers(DType type, char decimal) const {
    Array numbers(type, {std::ssize(ends_)});
    std::byte* const elements = numbers.writable_host_bytes();
    for (std::size_t row = 0; row < height(); ++row) {
        const std::string_view value = cell(row);
        const std::optional<std::string> number =
            is_absent(value) ? "nan" : plain_number(value, decimal);
        if (!number) {
            throw bad_cell(row, fmt::format("is not a number{}", advice_on_spoilt(value)));
        }
        const std::optional<Scalar> element = element_of(*number, type);
        if (!element) {
            throw bad_cell(row, fmt::format("does not fit in {}", name_of(type)));
        }
        if (!type_ && is_rounded_whole(*number, element->as<double>())) {
            throw bad_cell(row,
                           "has more digits than float64 holds, and other cells are missing or do "
                           "not fit in int64: give types= with float64 to round it");
        }
        std::memcpy(elements + row * size_of(type), element->data(), size_of(type));
    }
    return numbers;
}

/// Nothing unless every cell is written as a whole number of that type, which has 64 bits.
std::optional<Array> Column::as_exact(DType type, char decimal) const {
    std::vector<std::uint64_t> wholes;
    for (std::size_t row = 0; row < height(); ++row) {
        const std::string_view value = cell(row);
        const std::string number = plain_number(value, decimal).value_or("");
        const std::optional<std::uint64_t> whole =
            is_signed(type) ? std::optional<std::uint64_t>(parse<std::int64_t>(number))
                            : parse<std::uint64_t>(number);
        if (!whole || is_absent(value)) {
            return std::nullopt;
        }
        wholes.push_back(*whole);
    }
    return wholes.empty() ? std::nullopt
                          : std::optional(from_memory(wholes.data(), type, {std::ssize(wholes)}));
}

std::optional<Array> Column::as_truths() const {
    std::string truths;
    for (std::size_t row = 0; row < height(); ++row) {
        const std::optional<bool> truth = truth_in(cell(row));
        if (!truth) {
            return std::nullopt;
        }
        truths += *truth ? '\1' : '\0';
    }
    return from_memory(truths.data(), DType::boolean, {std::ssize(truths)});
}

std::optional<Array> Column::as_dates() const {
    const std::optional<DateOrder> given = context_.meaning.date_order;
    std::vector<DateReading> readings{{given.value_or(DateOrder::dmy)}};
    if (!given) {
        readings.insert(readings.end(), {{DateOrder::mdy}, {DateOrder::ymd}});
    }
    std::size_t count = 0;
    std::size_t words = 0;
    std::optional<std::size_t> first_word;
    for (std::size_t row = 0; row < height(); ++row) {
        const std::string_view value = cell(row);
        const bool is_present = !is_absent(value) && value != "NaT" && !is_word(value, "nan");
        const auto date = !is_present ? std::nullopt : (type_ ? promised_date_in : date_in)(value);
        if (is_present && !date) {
            first_word = first_word.value_or(row);
            if (!type_ && !are_strays(++words, height())) {
                return std::nullopt;
            }
        }
        count += date ? 1 : 0;
        for (DateReading& reading : readings) {
            reading.add(date);
        }
    }

    const DateReading& best = *std::ranges::min_element(readings, {}, &DateReading::failures);
    // Codes such as 20-45-67 only have the form of dates.
    const bool has_dates = count > 0 && (given || 2 * best.failures <= count);
    if (!type_ && !(has_dates && are_strays(words, count))) {
        return std::nullopt;
    }
    if (first_word) {
        throw bad_cell(*first_word, "is not a date");
    }
    if (best.failures > 0) {
        throw bad_cell(best.first_failure,
                       fmt::format("is no day of the calendar, where the order is \"{}\"",
                                   order_names[static_cast<std::size_t>(best.order)]));
    }
    const auto agree = [](double a, double b) { return a == b || std::isnan(a); };
    for (const DateReading& other : readings) {
        const auto [mine, theirs] = std::ranges::mismatch(best.moments, other.moments, agree);
        if (other.failures == 0 && mine != best.moments.end()) {
            const auto row = static_cast<std::size_t>(mine - best.moments.begin());
            throw Error({"FILE", "AMBIGUOUS"},
                        "{}: {} may be {} or {}: give date_order=\"{}\" for the first, or "
                        "date_order=\"{}\" for the second",
                        place(row), quote(cell(row)), date_text(*mine, false),
                        date_text(*theirs, false),
                        order_names[static_cast<std::size_t>(best.order)],
                        order_names[static_cast<std::size_t>(other.order)]);
        }
    }
    return vector_of(best.moments);
}

}  // namespace pinion::csv
