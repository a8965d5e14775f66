#pragma once

#include <list>
#include <string>

#include "base/system_files.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl::opencl {

/// A script's words as the one string of options that a driver takes.
///
/// A word may hold several options. Some drivers split at every space, quoted or not, so an
/// include folder with a space in its name is reached through an alias, which lasts as long as
/// this.
class CompilerOptions {
public:
    void add(std::string_view word);

    /// Throws if the last option lacks its value.
    const std::string& text() const;

    bool has_aliases() const { return !aliases_.empty(); }

private:
    void add_option(std::string_view option);
    void add_folder(std::string_view folder);
    void append(std::string_view option);

    std::string text_;
    /// "-I" or "-D" when that was the last option.
    std::string awaiting_value_;
    std::list<FolderAlias> aliases_;
};

}  // namespace pinion::tcl::opencl
