#include <csv.h>

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "io/csv/csv.hpp"

namespace pinion {
namespace {

std::string text_of(const Scalar& value) {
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

void append_quoted(std::string& line, std::string_view cell) {
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), 0);
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    line += quoted;
}

std::string header_line(const std::vector<std::string>& names, char separator) {
    const std::string special = std::string(",;|\t\"\r\n#") + separator;
    std::string line;
    for (const std::string& name : names) {
        if (name.empty() || name.find_first_of(special) != std::string::npos) {
            append_quoted(line, name);
        } else {
            line += name;
        }
        line += separator;
    }
    line.back() = '\n';
    return line;
}

void check_table(const Array& array, std::size_t width, const CsvOptions& options) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"},
                    "can't write an array of shape {} as a table: reshape it, or save it as .npy",
                    describe(array.shape()));
    }
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"},
                    "can't write {} as a table: save its real and imaginary parts, or use .npy",
                    name_of(array.type()));
    }
    // Joining columns that have no rows can lose count of them.
    if (!options.columns.empty() && options.columns.size() != width && array.extent(0) > 0) {
        throw Error({"VALUE", "SHAPE"}, "got {} names for {} columns", options.columns.size(),
                    width);
    }
}

}  // namespace

void write_csv(AtomicFile& file, const Array& array, const CsvOptions& options) {
    const auto width = static_cast<std::size_t>(array.rank() > 1 ? array.extent(1) : 1);
    check_table(array, width, options);
    const char decimal = options.decimal.value_or('.');
    const char separator = options.separator.value_or(decimal == ',' ? ';' : ',');
    // In a single column, no other separator shows that a comma is not one.
    const bool quotes_commas = decimal == ',' && (separator == ',' || width == 1);
    if (!options.columns.empty()) {
        file.write(header_line(options.columns, separator));
    }

    const Array dense = dense_on_host(array);
    const std::byte* element = dense.host_bytes();
    std::string line;
    for (std::int64_t row = 0; width > 0 && row < array.extent(0); ++row) {
        line.clear();
        for (std::size_t column = 0; column < width; ++column) {
            std::string cell = text_of(Scalar(array.type(), element));
            element += size_of(array.type());
            std::replace(cell.begin(), cell.end(), '.', decimal);
            if (quotes_commas) {
                append_quoted(line, cell);
            } else {
                line += cell;
            }
            line += separator;
        }
        line.back() = '\n';
        file.write(line);
    }
}

}  // namespace pinion
