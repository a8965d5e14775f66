#pragma once

// Dates as people and programs write them. A moment is a number of seconds from the start of 1970
// in UTC, which is also the zone of a date that names none.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pinion::csv {

/// Of the day, the month and the year.
enum class DateOrder : std::uint8_t { dmy, mdy, ymd };

/// What a cell says, before the order of its numbers is settled.
struct SpeltDate {
    struct Field {
        int value = 0;
        std::size_t digits = 0;
    };

    std::array<Field, 3> fields;
    /// Known if a year of four digits comes first, or the month has a name.
    std::optional<DateOrder> order;
    /// From the day's start in UTC.
    std::int64_t seconds = 0;
    double fraction = 0;

    /// Nothing if there is no such day. `otherwise` is the order, unless the date has its own.
    std::optional<double> moment(DateOrder otherwise) const;
};

/// Such as 2024-03-01T12:00:00.5+01:00, 1/3/2024 2:30 PM or Fri, 1 Mar 2024.
std::optional<SpeltDate> date_in(std::string_view cell);

/// Also what is a date only if the user says so: 20240301, 2024-03, and a time of day alone, which
/// is on the first day of 1970.
std::optional<SpeltDate> promised_date_in(std::string_view cell);

inline bool is_date(std::string_view cell) {
    return date_in(cell).has_value();
}

/// As in 2024-03-01 12:00:00.250. A moment outside the years 1 to 9999 is an error.
std::string date_text(double moment, bool with_time);

}  // namespace pinion::csv
