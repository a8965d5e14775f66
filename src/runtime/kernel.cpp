#include "runtime/kernel.hpp"

namespace pinion {

Defines& Defines::add(std::string_view name, std::string_view value) {
    text_.append("#define ").append(name).append(" ").append(value).append("\n");
    return *this;
}

Defines& Defines::add(std::string_view name, long long value) {
    return add(name, std::to_string(value));
}

Defines& Defines::remove(std::string_view name) {
    text_.append("#undef ").append(name).append("\n");
    return *this;
}

Defines& Defines::add(const KernelSource& helpers) {
    text_.append(helpers.text);
    return *this;
}

Defines& Defines::add_generated(std::string_view code) {
    text_.append(code);
    generated_.append(code);
    return *this;
}

}  // namespace pinion
