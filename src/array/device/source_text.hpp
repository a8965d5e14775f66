#pragma once

#include <fmt/core.h>

#include <string>

namespace pinion {

/// Generated code, indented for those who read it in `pinion::explain`.
class SourceText {
protected:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        text_.append(4 * depth_, ' ');
        text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
    }

    /// These start a block after that line, and end it.
    template <class... Args>
    void open(fmt::format_string<Args...> format, Args&&... args) {
        line("{} {{", fmt::format(format, std::forward<Args>(args)...));
        ++depth_;
    }
    void close() {
        --depth_;
        line("}}");
    }

    std::size_t depth() const { return depth_; }
    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace pinion
