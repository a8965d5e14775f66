#include "io/image_file.hpp"

#include <array>

#include "io/extension.hpp"
#include "io/png.hpp"

namespace pinion {
namespace {

struct ImageFormat {
    std::string_view name;
    /// In lower case; the second may be empty.
    std::array<std::string_view, 2> extensions;
    bool (*recognises)(std::string_view head);
    Array (*read)(InputFile& file);
    void (*write)(AtomicFile& file, const Array& image);
};

constexpr std::array formats{
    ImageFormat{"PNG", {".png"}, is_png, read_png, write_png},
};

const ImageFormat& format_by_content(std::string_view head) {
    std::vector<std::string_view> names;
    for (const ImageFormat& format : formats) {
        if (format.recognises(head)) {
            return format;
        }
        names.push_back(format.name);
    }
    throw Error({"FILE", "FORMAT"}, "it is not a {} image", list_choices(names));
}

const ImageFormat& format_by_name(const std::string& path) {
    const std::string wanted = extension_of(path);
    std::vector<std::string_view> known;
    for (const ImageFormat& format : formats) {
        for (const std::string_view extension : format.extensions) {
            if (extension.empty()) {
                continue;
            }
            if (extension == wanted) {
                return format;
            }
            known.push_back(extension);
        }
    }
    throw unknown_extension(path, known);
}

}  // namespace

Array read_image(const std::string& path) {
    return decode_file(path,
                       [](InputFile& file) { return format_by_content(file.head()).read(file); });
}

void write_image(const std::string& path, const Array& image) {
    const ImageFormat& format = format_by_name(path);
    AtomicFile file(path);
    format.write(file, image);
    file.commit();
}

}  // namespace pinion
