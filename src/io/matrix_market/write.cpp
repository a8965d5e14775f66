#include <charconv>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/assemble.hpp"
#include "array/sparse/parts.hpp"
#include "array/sparse/support.hpp"
#include "base/file.hpp"
#include "io/extension.hpp"
#include "io/matrix_market/matrix_market.hpp"

namespace pinion {
namespace {

const std::string& plain_path(const std::string& path) {
    if (extension_of(path) == ".gz") {
        throw Error({"FILE", "FORMAT"}, "mmwrite does not compress: leave \".gz\" out of the name");
    }
    return path;
}

// Writes lines of numbers, with the fewest digits that read back exactly.
class LineWriter {
public:
    LineWriter(const std::string& path, std::string_view format, std::string_view field,
               Symmetry symmetry)
        : file_(plain_path(path)),
          text_(fmt::format("%%MatrixMarket matrix {} {} {}\n", format, field,
                            symmetry_names[static_cast<std::size_t>(symmetry)])) {}

    template <class T>
    LineWriter& add(T number) {
        std::array<char, 32> digits;
        text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
        text_ += ' ';
        return *this;
    }

    /// `values` is dense on the host, and of one of the three widest types.
    LineWriter& add_element(const Array& values, std::int64_t i) {
        if (values.type() == DType::int64) {
            return add(values.host_data<std::int64_t>()[i]);
        }
        const auto* const parts = values.host_data<double>();
        return is_complex(values.type()) ? add(parts[2 * i]).add(parts[2 * i + 1]) : add(parts[i]);
    }

    void end_line() {
        constexpr std::size_t block = 1 << 16;
        text_.back() = '\n';
        if (text_.size() >= block) {
            file_.write(text_);
            text_.clear();
        }
    }

    void commit() {
        file_.write(text_);
        file_.commit();
    }

private:
    AtomicFile file_;
    std::string text_;
};

Array widest_on_host(const Array& values) {
    if (values.type() == DType::uint64 && any_of(cast(values, DType::int64) < 0)) {
        throw Error({"VALUE", "RANGE"}, "a Matrix Market file can't hold integers past int64");
    }
    const DType real = is_exact(values.type()) ? DType::int64 : DType::float64;
    return dense_on_host(cast(values, is_complex(values.type()) ? DType::complex128 : real));
}

std::string_view field_of(DType type) {
    if (is_complex(type)) {
        return "complex";
    }
    return is_exact(type) ? "integer" : "real";
}

bool has_symmetry(const SparseMatrix& matrix, const Triplets& entries, Symmetry symmetry,
                  bool is_pattern) {
    if (matrix.extent(0) != matrix.extent(1)) {
        return false;
    }
    const Array twins = entries_at(matrix, entries.columns, entries.rows);
    if (is_pattern) {
        return !any_of(twins == 0);
    }
    const Array images = symmetry == Symmetry::hermitian ? conjugate(twins) : twins;
    return !any_of(entries.values != (symmetry == Symmetry::skew_symmetric ? -images : images));
}

}  // namespace

void write_matrix_market(const std::string& path, const SparseMatrix& matrix, Symmetry symmetry,
                         bool is_pattern) {
    if (is_pattern && symmetry > Symmetry::symmetric) {
        throw Error({"USAGE"}, "a pattern is either general or symmetric");
    }
    const Triplets entries = triplets_of(matrix);
    if (symmetry != Symmetry::general && !has_symmetry(matrix, entries, symmetry, is_pattern)) {
        throw Error({"ARITH", "ASYMMETRIC"}, "the matrix is not exactly {}",
                    symmetry_names[static_cast<std::size_t>(symmetry)]);
    }
    // The format keeps this word for complex matrices.
    if (symmetry == Symmetry::hermitian && !is_complex(matrix.type())) {
        symmetry = Symmetry::symmetric;
    }
    const Array row_vector = dense_on_host(entries.rows);
    const Array values = widest_on_host(entries.values);
    const auto* const rows = row_vector.host_data<std::int64_t>();
    const auto* const columns = matrix.columns().host_data<std::uint32_t>();
    const auto is_written = [&](std::int64_t i) {
        return symmetry == Symmetry::general || rows[i] >= columns[i];
    };
    std::int64_t count = 0;
    for (std::int64_t i = 0; i < matrix.entries(); ++i) {
        count += is_written(i) ? 1 : 0;
    }

    LineWriter writer(path, "coordinate", is_pattern ? "pattern" : field_of(matrix.type()),
                      symmetry);
    writer.add(matrix.extent(0)).add(matrix.extent(1)).add(count).end_line();
    for (std::int64_t i = 0; i < matrix.entries(); ++i) {
        if (is_written(i)) {
            writer.add(rows[i] + 1).add(std::int64_t{columns[i]} + 1);
            (is_pattern ? writer : writer.add_element(values, i)).end_line();
        }
    }
    writer.commit();
}

void write_matrix_market(const std::string& path, const Array& matrix) {
    const Array table = reshape(matrix, matrix_shape(matrix));
    const Array values = widest_on_host(swap_axes(table, 0, 1));
    LineWriter writer(path, "array", field_of(matrix.type()), Symmetry::general);
    writer.add(table.extent(0)).add(table.extent(1)).end_line();
    for (std::int64_t i = 0; i < values.size(); ++i) {
        writer.add_element(values, i).end_line();
    }
    writer.commit();
}

}  // namespace pinion
