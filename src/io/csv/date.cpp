#include "io/csv/date.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "base/from_text.hpp"
#include "io/csv/cell.hpp"

namespace pinion::csv {
namespace {

using Field = SpeltDate::Field;

constexpr std::int64_t seconds_per_day = 86400;
constexpr std::array<std::string_view, 12> month_names{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> day_names{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

double fraction_of(std::string_view digits) {
    const std::string number = "." + std::string(digits);
    double fraction = 0;
    from_text(number, fraction);
    return fraction;
}

class DateScanner {
public:
    explicit DateScanner(std::string_view cell) : rest_(cell) {}

    std::optional<SpeltDate> date() {
        if (take_name(day_names) != 0) {
            skip(".,- ");
        }
        const int month = take_name(month_names);
        const bool has_day = month != 0 ? take_after_month(month) : take_number_first();
        return finish(has_day && (rest_.empty() || (skip("Tt,:_ ") && take_time())));
    }

    std::optional<SpeltDate> time_alone() {
        date_ = {{Field{1970, 4}, Field{1, 1}, Field{1, 1}}, DateOrder::ymd};
        return finish(take_time());
    }

private:
    std::optional<SpeltDate> finish(bool has_succeeded) const {
        return has_succeeded && rest_.empty() ? std::optional(date_) : std::nullopt;
    }

    /// March 1, 2024; or Mar 1 12:00:00 2024, as `date` and `clock format` print.
    bool take_after_month(int month) {
        skip(".-/ ");
        const Field day = take_field(2);
        skip_ordinal();
        if (day.digits == 0 || !skip(",-/ ") || (rest_.find(':') <= 2 && !take_time())) {
            return false;
        }
        skip(" ");
        date_.fields = {Field{month, 2}, day, take_field(4)};
        date_.order = DateOrder::mdy;
        return is_year(date_.fields[2]);
    }

    bool take_number_first() {
        auto& [first, second, third] = date_.fields;
        first = take_field(4);
        if (first.digits == 4 && rest_.find_first_not_of("0123456789") == 4) {
            return take_compact();
        }
        skip_ordinal();
        const std::string_view mark = take_run(".-/ ");
        if (first.digits == 0 || first.digits == 3) {
            return false;
        }
        if (const int month = take_name(month_names); month != 0) {
            skip(".,-/ ");
            second = {month, 2};
            third = take_field(first.digits == 4 ? 2 : 4);
            date_.order = first.digits == 4 ? DateOrder::ymd : DateOrder::dmy;
            return first.digits == 4 ? third.digits > 0 : is_year(third);
        }
        second = take_field(2);
        if (mark.empty() || mark.front() == ' ' || second.digits == 0 || take_run(".-/ ") != mark) {
            return false;
        }
        third = take_field(first.digits == 4 ? 2 : 4);
        if (first.digits == 4) {
            date_.order = DateOrder::ymd;
            return third.digits > 0;
        }
        // 1.2.10 is more likely a version.
        const bool is_padded = first.digits == 2 && second.digits == 2;
        return third.digits == 4 || (third.digits == 2 && (mark == "/" || is_padded));
    }

    /// What follows the year in 20240301T120000.
    bool take_compact() {
        date_.fields[1] = take_field(2);
        date_.fields[2] = take_field(2);
        date_.order = DateOrder::ymd;
        return take('T') && take_time(true);
    }

    bool take_time(bool is_compact = false) {
        const auto take_sixtieths = [&]() -> std::optional<int> {
            const Field field = is_compact || take(':') ? take_field(2) : Field{};
            return field.digits == 2 ? std::optional(field.value) : std::nullopt;
        };
        const Field hour = take_field(2);
        const int minute = take_sixtieths().value_or(60);
        const bool has_second = is_compact || rest_.starts_with(':');
        const int second = has_second ? take_sixtieths().value_or(61) : 0;
        if (has_second && (take('.') || take(','))) {
            date_.fraction = fraction_of(take_run("0123456789"));
        }
        const std::optional<int> hours = take_half_of_day(hour.value);
        date_.seconds = (hours.value_or(0) * 60 + minute) * 60 + second;
        return hour.digits > 0 && hours && minute < 60 && second <= 60 &&
               date_.seconds <= seconds_per_day && take_zone();
    }

    std::optional<int> take_half_of_day(int hour) {
        skip_spaces();
        const bool is_morning = take_word("am");
        if (!is_morning && !take_word("pm")) {
            return hour;
        }
        return hour <= 12 ? std::optional(hour % 12 + (is_morning ? 0 : 12)) : std::nullopt;
    }

    bool take_zone() {
        skip_spaces();
        if (take_word("z") || take_word("utc") || take_word("gmt")) {
            skip_spaces();
        }
        const bool is_east = take('+');
        if (!is_east && !take('-')) {
            return true;
        }
        const Field hours = take_field(2);
        take(':');
        const Field minutes = take_field(2);
        date_.seconds -= (is_east ? 60 : -60) * (hours.value * std::int64_t{60} + minutes.value);
        return hours.digits > 0 && hours.value <= 14 && minutes.digits != 1 && minutes.value < 60;
    }

    static bool is_year(const Field& field) { return field.digits == 2 || field.digits == 4; }

    Field take_field(std::size_t most_digits) {
        Field field;
        for (; field.digits < most_digits && !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
             ++field.digits) {
            field.value = 10 * field.value + (rest_[0] - '0');
            rest_.remove_prefix(1);
        }
        return field;
    }

    /// The place from 1 of the name that comes next, whole or cut to three or four letters; or 0.
    int take_name(std::span<const std::string_view> names) {
        if (rest_.empty() || rest_.front() < 'A') {
            return 0;
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (take_word(names[i]) || take_word(names[i].substr(0, 4)) ||
                take_word(names[i].substr(0, 3))) {
                return static_cast<int>(i) + 1;
            }
        }
        return 0;
    }

    void skip_ordinal() {
        static_cast<void>(take_word("st") || take_word("nd") || take_word("rd") || take_word("th"));
    }

    // Some locales put a narrow space before AM and PM.
    void skip_spaces() { skip(" \u202f"); }

    bool take_word(std::string_view word) {
        const bool is_next = is_word(rest_.substr(0, word.size()), word);
        rest_.remove_prefix(is_next ? word.size() : 0);
        return is_next;
    }

    bool take(char mark) {
        const bool is_next = rest_.starts_with(mark);
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    std::string_view take_run(std::string_view characters) {
        const std::string_view run = rest_.substr(0, rest_.find_first_not_of(characters));
        rest_.remove_prefix(run.size());
        return run;
    }

    bool skip(std::string_view characters) { return !take_run(characters).empty(); }

    std::string_view rest_;
    SpeltDate date_;
};

/// With as few groups of three digits as give the moment back, up to nanoseconds.
std::string fraction_text(double whole, double moment) {
    std::string digits;
    for (int count = 3; count <= 9 && whole + fraction_of(digits) != moment; count += 3) {
        const double scale = std::pow(10.0, count);
        const double units = std::min(std::round((moment - whole) * scale), scale - 1);
        digits = fmt::format("{:0{}.0f}", units, count);
    }
    return digits.empty() ? digits : "." + digits;
}

}  // namespace

std::optional<double> SpeltDate::moment(DateOrder otherwise) const {
    namespace chrono = std::chrono;
    const DateOrder used = order.value_or(otherwise);
    const Field& year = fields[used == DateOrder::ymd ? 0 : 2];
    const Field& month = fields[used == DateOrder::mdy ? 0 : 1];
    const Field& day = fields[used == DateOrder::dmy ? 0 : used == DateOrder::mdy ? 1 : 2];
    // POSIX takes two digits for a year from 1969 to 2068.
    const int century = year.digits == 4 ? 0 : year.value >= 69 ? 1900 : 2000;
    const chrono::year_month_day date{chrono::year(century + year.value),
                                      chrono::month(month.value), chrono::day(day.value)};
    if (year.digits < 2 || day.digits > 2 || !date.ok()) {
        return std::nullopt;
    }
    const std::int64_t days = chrono::sys_days(date).time_since_epoch().count();
    return static_cast<double>(days * seconds_per_day + seconds) + fraction;
}

std::optional<SpeltDate> date_in(std::string_view cell) {
    return DateScanner(cell).date();
}

std::optional<SpeltDate> promised_date_in(std::string_view cell) {
    if (auto date = date_in(cell)) {
        return date;
    }
    if (cell.size() == 8 && is_whole(cell)) {
        return date_in(std::string(cell) + "T000000");
    }
    const bool is_month = cell.size() == 7 && cell[4] == '-';
    return is_month ? date_in(std::string(cell) + "-01") : DateScanner(cell).time_alone();
}

std::string date_text(double moment, bool with_time) {
    namespace chrono = std::chrono;
    constexpr double year_1 = -62135596800;
    constexpr double year_10000 = 253402300800;
    if (!(moment >= year_1 && moment < year_10000)) {
        throw Error({"VALUE", "RANGE"}, "{} seconds from 1970 is outside the years 1 to 9999",
                    moment);
    }
    const double whole = std::floor(moment);
    const chrono::sys_seconds second{chrono::seconds(static_cast<std::int64_t>(whole))};
    const chrono::sys_days day = chrono::floor<chrono::days>(second);
    const chrono::year_month_day date(day);
    std::string text =
        fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (with_time) {
        const chrono::hh_mm_ss time(second - day);
        text += fmt::format(" {:02}:{:02}:{:02}{}", time.hours().count(), time.minutes().count(),
                            time.seconds().count(), fraction_text(whole, moment));
    }
    return text;
}

}  // namespace pinion::csv
