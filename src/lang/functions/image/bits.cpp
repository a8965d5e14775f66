#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "image/bits/stencils.hpp"
#include "lang/functions/image/box_size.hpp"
#include "lang/functions/image/geodesic.hpp"

namespace pinion {

// In Tcl, a packed image is a dict of its words and its width.
template <>
Bits from_value(const Value& value) {
    const List items = value.find_array() == nullptr ? value.items() : List();
    const auto entry = [&](std::string_view key) -> const Value& {
        for (std::size_t i = 0; items.size() == 4 && i < 4; i += 2) {
            if (items[i].find_array() == nullptr && items[i].text() == key) {
                return items[i + 1];
            }
        }
        throw Error({"VALUE", "TYPE"},
                    "expected a packed image: a dict of words and width, as pack_bits gives");
    };
    const Array words = entry("words").array();
    return Bits::checked(words, entry("width").integer());
}

namespace {

Value packed(const Bits& bits) {
    return List{"words", bits.words, "width", bits.width};
}

// For the results that may have set their padding.
Value packed_clean(const Bits& bits) {
    return packed({bits.clean_words(), bits.width});
}

Value pack(const Array& image, const Scalar& threshold, std::int64_t word) {
    const bool is_mask = image.type() == DType::boolean && threshold.as<double>() == 0;
    const DType type = word_type(word);
    return packed(pack_bits(is_mask ? image : image > Array(threshold), type));
}

Value box(const Dims& shape, const Dims& first, const Dims& last, std::int64_t word) {
    return packed(bits_box(shape, first, last, word_type(word)));
}

Value complement(const Bits& a) {
    return packed_clean(~a);
}

Value both(const Bits& a, const Bits& b) {
    return packed_clean(a & b);
}

Value either(const Bits& a, const Bits& b) {
    return packed_clean(a | b);
}

Value without(const Bits& a, const Bits& b) {
    return packed_clean(a & ~b);
}

Value life(const Bits& image, std::int64_t repeat, Border border, double value) {
    return packed(bits_life(image, repeat, {border, value}));
}

/// Erosion and dilation with the same element, border and count.
struct Steps {
    StructuringElement element;
    Boundary boundary;
    std::int64_t repeat;

    Bits erode(const Bits& a) const { return bits_erode(a, element, boundary, repeat); }
    Bits dilate(const Bits& a) const { return bits_dilate(a, element, boundary, repeat); }
    Bits opening(const Bits& a) const { return bits_opening(a, element, boundary, repeat); }
    Bits closing(const Bits& a) const { return bits_closing(a, element, boundary, repeat); }
    Bits tophat(const Bits& a) const { return a & ~opening(a); }
    Bits blackhat(const Bits& a) const { return closing(a) & ~a; }
    Bits gradient(const Bits& a) const { return dilate(a) & ~erode(a); }
};

template <Bits (Steps::*Filter)(const Bits&) const>
Value filter(const Bits& image, const Size& size, const Cells& element, std::int64_t repeat,
             Border border, double value) {
    const Steps steps{
        StructuringElement::chosen(size, element, image.words), {border, value}, repeat};
    return packed_clean((steps.*Filter)(image));
}

template <auto Filter>
Value maskable(const Bits& image, const Size& size, const Cells& element,
               const std::optional<Bits>& mask, std::int64_t repeat, Border border, double value) {
    const auto cells = StructuringElement::chosen(size, element, image.words);
    const Bits result = Filter(image, cells, {border, value}, repeat, mask);
    return mask || repeat == 0 ? packed_clean(result) : packed(result);
}

Value packed_reconstruction(const Bits& marker, const Bits& mask, Growth growth,
                            const Cells& element, std::optional<std::int64_t> connectivity) {
    const Window window = chosen_neighbourhood(element, connectivity, marker.words);
    return packed_clean(growth == Growth::dilation
                            ? bits_reconstruct(marker, mask, window)
                            : ~bits_reconstruct(~marker, ~mask, window.reflected()));
}

constexpr std::string_view filter_parameters =
    R"(bits, size=, *, element=, repeat=1, border="nearest", value=0)";
constexpr std::string_view maskable_parameters =
    R"(bits, size=, *, element=, mask=, repeat=1, border="nearest", value=0)";

constexpr std::array packed_rows{
    image_function<pack>("pack_bits", "img, threshold=0, *, word=32, channels=",
                         "The pixels above a threshold, packed with a bit for each."),
    function<unpack_bits>("unpack_bits", R"(bits, type="bool")",
                          "A packed image as full scale and 0."),
    function<box>("bits_box", "shape, first, last, *, word=32",
                  "A packed image that is set from one corner of a box to the other."),
    function<complement>("bits_not", "bits", "The complement of a packed image."),
    function<both>("bits_and", "a, b", "The pixels that are set in both packed images."),
    function<either>("bits_or", "a, b", "The pixels that are set in either packed image."),
    function<without>("bits_and_not", "a, b", "The pixels of one packed image less another's."),
    function<same_pixels>("bits_equal", "a, b",
                          "Whether two packed images have the same shape and pixels."),
    function<reverse_bits>("reverse_bits", "a",
                           "Integers with the bits of each byte in the opposite order."),
    function<life>("bits_life", R"(bits, *, repeat=1, border="constant", value=0)",
                   "A packed image after a step of Conway's Life."),
    function<maskable<bits_erode>>("bits_erode", maskable_parameters,
                                   "The erosion of a packed image, which keeps all of any mask."),
    function<maskable<bits_dilate>>("bits_dilate", maskable_parameters,
                                    "The dilation of a packed image, within any mask."),
    function<filter<&Steps::opening>>("bits_opening", filter_parameters,
                                      "An erosion of a packed image, then a dilation."),
    function<filter<&Steps::closing>>("bits_closing", filter_parameters,
                                      "A dilation of a packed image, then an erosion."),
    function<filter<&Steps::tophat>>("bits_tophat", filter_parameters,
                                     "A packed image less its opening."),
    function<filter<&Steps::blackhat>>("bits_blackhat", filter_parameters,
                                       "A packed image's closing less the image."),
    function<filter<&Steps::gradient>>("bits_gradient", filter_parameters,
                                       "A packed image's dilation less its erosion."),
    function<packed_reconstruction>(
        "bits_reconstruct", R"(marker, mask, *, by="dilation", element=, connectivity=)",
        "A packed marker, grown within a packed mask until nothing changes."),
};

}  // namespace

extern const FunctionGroup packed_functions{"Packed binary images", packed_rows};

}  // namespace pinion
