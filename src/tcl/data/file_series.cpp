#include "tcl/data/file_series.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/error.hpp"
#include "base/system_files.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {
namespace {

constexpr std::string_view digits = "0123456789";

/// Takes a run of digits off the front of `text`, and gives it without its leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view number = text.substr(0, text.find_first_not_of(digits));
    text.remove_prefix(number.size());
    number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
    return number;
}

bool is_naturally_before(const std::string& first, const std::string& second) {
    std::string_view a = first;
    std::string_view b = second;
    while (!a.empty() && !b.empty()) {
        if (a.find_first_of(digits) == 0 && b.find_first_of(digits) == 0) {
            const std::string_view x = take_number(a);
            const std::string_view y = take_number(b);
            if (x != y) {
                return x.size() != y.size() ? x.size() < y.size() : x < y;
            }
        } else if (a.front() != b.front()) {
            return a < b;
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? first < second : a.empty();
}

/// The names of the files in `folder` that fit `glob`, in natural order. The folder is empty or
/// ends with a slash.
std::vector<std::string> names_in(const std::string& folder, const std::string& glob) {
    const Obj found = Tcl_NewListObj(0, nullptr);
    const Obj path = make_text(folder.empty() ? "." : folder);
    // Tcl sets no errno for a name that it can't translate, such as an unknown user's home.
    native_path_of(path.get());
    Tcl_GlobTypeData files{.type = TCL_GLOB_TYPE_FILE};
    if (Tcl_FSMatchInDirectory(nullptr, found.get(), path.get(), glob.c_str(), &files) != TCL_OK) {
        throw Error({"FILE", "ACCESS"}, "couldn't list \"{}\": {}", text_of(path.get()),
                    Tcl_ErrnoMsg(Tcl_GetErrno()));
    }
    std::vector<std::string> names;
    for (Tcl_Obj* item : items_of(found.get())) {
        const std::string_view text = text_of(item);
        names.emplace_back(text.substr(text.rfind('/') + 1));
    }
    std::sort(names.begin(), names.end(), is_naturally_before);
    return names;
}

/// A name with `%d` or `%0Nd` in it. The rest is plain text.
struct NumberedName {
    static std::optional<NumberedName> parse(const std::string& name) {
        for (std::size_t at = name.find('%'); at != std::string::npos;
             at = name.find('%', at + 1)) {
            const std::size_t end = name.find_first_not_of(digits, at + 1);
            if (end != std::string::npos && name[end] == 'd') {
                NumberedName parts{name.substr(0, at), name.substr(end + 1)};
                std::from_chars(&name[at + 1], &name[end], parts.width);
                return parts;
            }
        }
        return std::nullopt;
    }

    std::string with(std::uint64_t number) const {
        return fmt::format("{}{:0{}}{}", prefix, number, std::max<int>(width, 1), suffix);
    }

    std::optional<std::uint64_t> number_in(const std::string& name) const {
        std::uint64_t number = 0;
        if (name.starts_with(prefix) && name.ends_with(suffix) &&
            name.size() > prefix.size() + suffix.size()) {
            std::from_chars(&name[prefix.size()], &name[name.size() - suffix.size()], number);
        }
        return name == with(number) ? std::optional(number) : std::nullopt;
    }

    std::string prefix;
    std::string suffix;
    std::uint8_t width = 0;
};

std::vector<std::string> numbered_names_in(const std::string& folder, const NumberedName& pattern) {
    std::vector<std::uint64_t> numbers;
    for (const std::string& name : names_in(folder, "*")) {
        if (const auto number = pattern.number_in(name)) {
            numbers.push_back(*number);
        }
    }
    std::sort(numbers.begin(), numbers.end());

    std::uint64_t step = UINT64_MAX;
    for (std::size_t i = 1; i < numbers.size(); ++i) {
        step = std::min(step, numbers[i] - numbers[i - 1]);
    }
    std::vector<std::string> names;
    for (const std::uint64_t number : numbers) {
        const std::uint64_t expected = numbers.front() + names.size() * step;
        if (number != expected) {
            throw Error({"FILE", "MISSING"},
                        "the series lacks \"{}{}\": to take the files that there are, use * in "
                        "place of the number",
                        folder, pattern.with(expected));
        }
        names.push_back(pattern.with(number));
    }
    return names;
}

}  // namespace

std::string native_path(const std::string& path) {
    return native_path_of(make_text(path).get());
}

std::vector<std::string> files_under(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code failure;
    for (std::filesystem::recursive_directory_iterator entry(system_path(folder), failure), end;
         !failure && entry != end; entry.increment(failure)) {
        std::error_code unknown;
        if (path_string(entry->path().filename()).starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(unknown)) {
            paths.push_back(path_string(entry->path()));
        }
    }
    if (failure) {
        throw Error({"FILE", "ACCESS"}, "couldn't list \"{}\": {}", folder, failure.message());
    }
    std::sort(paths.begin(), paths.end(), is_naturally_before);
    return paths;
}

std::vector<std::string> find_series(const std::string& pattern) {
    const std::string folder = pattern.substr(0, pattern.rfind('/') + 1);
    const std::string name = pattern.substr(folder.size());
    if (name.empty()) {
        throw Error({"FILE", "PATH"}, "bad pattern {}: must end in a name such as *.png",
                    quote(pattern));
    }
    const std::optional<NumberedName> numbered = NumberedName::parse(name);
    std::vector<std::string> paths =
        numbered ? numbered_names_in(folder, *numbered) : names_in(folder, name);
    if (paths.empty()) {
        throw Error({"FILE", "MISSING"}, "no files match \"{}\"", pattern);
    }
    // With "./", a name that starts with a tilde is not taken for a home folder.
    for (std::string& path : paths) {
        path.insert(0, folder.empty() && path.starts_with('~') ? "./" : folder);
    }
    return paths;
}

}  // namespace pinion::tcl
