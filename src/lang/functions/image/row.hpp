#pragma once

// Rows for functions whose first parameter is an image:
//
//     Array blur(const Array& image, const std::vector<double>& sigma, Boundary boundary);
//
//     image_function<blur>("blur", "img, sigma, *, border=\"nearest\", value=0, channels=", "...")
//
// The last parameter, `channels=`, overrides the image's mark and does not reach the
// implementation. A Boundary takes two parameters, `border` and `value`.

#include "image/border.hpp"
#include "lang/functions/channel_mark.hpp"

namespace pinion {

template <>
Border from_value(const Value& value);

/// One number, or a vector of them.
template <>
std::vector<double> from_value(const Value& value);

namespace detail {

template <>
inline Boundary next_argument(Arguments& arguments) {
    return {next_argument<Border>(arguments), next_argument<double>(arguments)};
}

template <class Result, class... Parameters>
[[gnu::noinline]] Value invoke_on_image(Result (*implementation)(Parameters...),
                                        Arguments& arguments) {
    arguments.converting.reset();
    std::tuple<std::decay_t<Parameters>...> converted{
        next_argument<std::decay_t<Parameters>>(arguments)...};
    if (const auto channels = next_argument<std::optional<ChannelMark>>(arguments)) {
        std::get<0>(converted) = marked(std::get<0>(converted), channels);
    }
    arguments.converting.reset();
    return std::apply(implementation, std::move(converted));
}

template <class Result, class... Parameters>
constexpr std::size_t image_arity(Result (* /*implementation*/)(Parameters...)) {
    return (1 + ... + (std::is_same_v<std::decay_t<Parameters>, Boundary> ? 2 : 1));
}

}  // namespace detail

template <auto Implementation>
constexpr Function image_function(std::string_view name, std::string_view parameters,
                                  std::string_view help) {
    const auto call = [](Arguments& arguments) {
        return detail::invoke_on_image(Implementation, arguments);
    };
    return {name, parameters, help, Origin::pinion, detail::image_arity(Implementation), call};
}

}  // namespace pinion
