// How Pinion spells what NumPy and MATLAB spell otherwise.

#include <algorithm>
#include <cctype>
#include <limits>
#include <numbers>

#include "lang/parse/suggestion.hpp"

namespace pinion {
namespace {

struct Translation {
    /// With spaces between them.
    std::string_view names;
    std::string_view hint;
};

constexpr Translation foreign_functions[] = {
    {"trace", "for the trace of a matrix, write sum(diag(m))"},
    {"array asarray", "an array is written {1 2 3}, or stack(a, b, c)"},
    {"append concatenate cat horzcat vertcat", "to join arrays, write concat(a, b, axis)"},
    {"len length", "write rows(a), or size(a) for all the elements"},
    {"numel", "write size(a)"},
    {"ndim ndims", "write dimensions(a)"},
    {"range", "write for i=0:n-1, or arange(n)"},
    {"ravel flatten", "write flat(a)"},
    {"astype", "write the type as a function, as in float32(a)"},
    {"float single", "write float64(a) or float32(a)"},
    {"full", "write constfill(x, extent...)"},
    {"empty", "write zeros(extent...)"},
    {"empty_like full_like", "write zeros_like(a), or x * ones_like(a)"},
    {"identity", "write eye(n)"},
    {"repmat", "write tile(a, count...)"},
    {"circshift", "write roll(a, shift, axis)"},
    {"fliplr flipud", "write flip(a, axis)"},
    {"swapaxes", "write transpose(a, i, j)"},
    {"expand_dims", "write reshape(a, extent...), with an extent of 1"},
    {"broadcast_to", "write stretch(a, extent...)"},
    {"ndgrid mgrid", "write meshgrid(x, y, indexing=\"ij\")"},
    {"matmul mtimes", "write a * b"},
    {"inner vdot", "write dot(a, b)"},
    {"multiply times", "write a .* b"},
    {"mldivide lstsq linsolve", "write a \\ b"},
    {"pow power", "write a .^ b, or ipow(a, b) for an integer"},
    {"square", "write a .^ 2"},
    {"fabs absolute", "write abs(a)"},
    {"fix", "write trunc(a)"},
    {"rint", "write round(a)"},
    {"rem fmod", "write a % b"},
    {"ln", "write log(a)"},
    {"angle", "write arg(a)"},
    {"conjugate", "write conj(a)"},
    {"arcsin arccos arctan arctan2 arcsinh arccosh arctanh",
     "the inverse functions are asin, acos, atan, atan2 and so on"},
    {"deg2rad radians", "write a * pi / 180"},
    {"rad2deg degrees", "write a * 180 / pi"},
    {"amax amin", "write max(a) or min(a)"},
    {"average", "write mean(a)"},
    {"percentile prctile", "write quantile(a, percent / 100.0)"},
    {"count_nonzero", "write count(a)"},
    {"nonzero flatnonzero argwhere", "write find(a)"},
    {"logical_and logical_or logical_not and or", "write a && b, a || b or !a"},
    {"array_equal isequal", "write equal(a, b)"},
    {"allclose isclose", "write abs(a - b) <= tolerance"},
    {"interp1", "write interp(x, xp, fp)"},
    {"random", "write rand(extent...) or randn(extent...)"},
    {"randi", "write randint(low, high, extent...)"},
    {"fftn", "give fft the axes, as in fft(a, {0 1 2})"},
    {"ifft2 ifftn", "give ifft the axes, as in ifft(a, {0 1}, normalize=1)"},
    {"coo_matrix csr_matrix csc_matrix coo_array csr_array", "write sparse(i, j, values)"},
    {"spdiags speye", "write diags(diagonals, offsets, rows)"},
    {"toarray todense", "write dense(a)"},
    {"spsolve", "write a \\ b"},
    {"pcg", "write cg(a, b)"},
    {"print disp", "write puts(a)"},
};

// Where one starts with another, the longer comes first.
constexpr Translation foreign_syntax[] = {
    {"&", "write a && b for logic, or bitand(a, b) for bits"},
    {"|", "write a || b for logic, or bitor(a, b) for bits"},
    {"~=", "write a != b"},
    {"~", "write !a for logic, or bitnot(a) for bits"},
    {">>", "write shift_right(a, n)"},
    {"<<", "write shift_left(a, n)"},
    {"//", "write floor_divide(a, b); a comment starts with #"},
    {"@", "a * b is the matrix product, and a .* b the elementwise one"},
    {"?", "write where(condition, a, b)"},
    {".T .'", "write a' or transpose(a)"},
    {".", "functions have no prefix and are no methods: write sum(a)"},
    {"[", "an array is written {1 2 3}, or stack(a, b, c)"},
    {"$", "write a variable's name without it"},
    {"and", "write a && b"},
    {"or", "write a || b"},
    {"elif", "write elseif"},
    {"in", "write for i=0:n-1, or for x=items"},
};

constexpr KnownName known_names[] = {
    {"pi", std::numbers::pi, {}},
    {"NaN", std::numeric_limits<double>::quiet_NaN(), {}},
    {"Inf", std::numeric_limits<double>::infinity(), {}},
    {"nan", {}, "write NaN"},
    {"inf", {}, "write Inf"},
    {"end", {}, "the last position is -1"},
    {"None", {}, "to add an axis, write reshape(a, extent...)"},
    {"True", {}, "write 1"},
    {"False", {}, "write 0"},
};

template <class Matches>
std::string_view find_hint(std::span<const Translation> table, const Matches& matches) {
    for (const Translation& row : table) {
        for (std::string_view names = row.names; !names.empty();) {
            const std::string_view first = names.substr(0, names.find(' '));
            names.remove_prefix(std::min(first.size() + 1, names.size()));
            if (matches(first)) {
                return row.hint;
            }
        }
    }
    return {};
}

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

}  // namespace

std::string_view translate_function(std::string_view name) {
    return find_hint(foreign_functions, [&](std::string_view known) { return known == name; });
}

std::string_view translate_syntax(std::string_view text) {
    return find_hint(foreign_syntax, [&](std::string_view known) {
        if (!text.starts_with(known)) {
            return false;
        }
        const char next = text.size() > known.size() ? text[known.size()] : ' ';
        // These start operators of Pinion's own.
        const bool is_own =
            known.size() == 1 && std::string_view("&|*/^+-").find(next) != text.npos;
        return !is_own && !(is_word_character(known.back()) && is_word_character(next));
    });
}

Error with_hint(const Error& error, std::string_view source, std::size_t line) {
    const std::string_view message = error.what();
    const bool wants_integer =
        error.code().back() == "INTEGER" || message.ends_with("is not defined for float64 values");
    for (; line > 1; --line) {
        source.remove_prefix(source.find('\n') + 1);
    }
    const std::string_view text = source.substr(0, source.find('\n'));
    const bool has_power = text.find("**") != text.npos || text.find('^') != text.npos;
    if (!wants_integer || !has_power) {
        return error;
    }
    return Error::with_code(error.code(),
                            fmt::format("{}: a power is a real, so for integers write "
                                        "ipow(a, n), or bitxor(a, b) for bits",
                                        message));
}

const KnownName* find_known_name(std::string_view name) {
    const auto* found = std::ranges::find(known_names, name, &KnownName::name);
    return found != std::end(known_names) ? found : nullptr;
}

}  // namespace pinion
