#pragma once

// The top level of a MATLAB file of version 5, which has an element for each variable. matio takes
// a file that is cut short for one with fewer variables, and looks at no checksum. It also believes
// every size, and may take minutes and gigabytes over a false one.

#include "io/input_file.hpp"

namespace pinion::mat {

class Elements {
public:
    /// Fails unless the elements fill the file.
    explicit Elements(const std::string& path);

    std::size_t count() const { return elements_.size(); }

    /// Fails if a size that matio reads in listing the element is false.
    void verify_sizes(std::size_t index);

    /// Fails if the element is compressed, and has changed since.
    void verify(std::size_t index);

private:
    struct Element {
        std::size_t start;
        std::size_t bytes;
        bool is_compressed;
    };

    std::size_t read_word();
    void verify_parts(std::size_t start, std::size_t bytes);
    void inflate_through(const Element& element, bool only_if_container);

    InputFile file_;
    bool is_big_endian_ = false;
    std::vector<Element> elements_;
};

}  // namespace pinion::mat
