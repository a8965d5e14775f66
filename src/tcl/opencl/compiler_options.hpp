#pragma once

#include <string>

#include "tcl/core/object.hpp"

namespace pinion::tcl::opencl {

/// A script's words as the one string of options that a driver takes.
///
/// A word may hold several options. Some drivers split at every space, quoted or not, so an
/// include folder with a space in its name is reached through a link, which lasts as long as this.
class CompilerOptions {
public:
    CompilerOptions() = default;
    CompilerOptions(const CompilerOptions&) = delete;
    CompilerOptions& operator=(const CompilerOptions&) = delete;
    ~CompilerOptions();

    void add(std::string_view word);

    /// Throws if the last option lacks its value.
    const std::string& text() const;

    bool has_links() const { return link_count_ > 0; }

private:
    void add_option(std::string_view option);
    void add_folder(std::string_view folder);
    void append(std::string_view option);

    std::string text_;
    /// "-I" or "-D" when that was the last option.
    std::string awaiting_value_;
    std::string link_folder_;
    std::size_t link_count_ = 0;
};

}  // namespace pinion::tcl::opencl
