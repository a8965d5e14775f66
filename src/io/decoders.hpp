#pragma once

// Which format an image file has.

#include "io/input_file.hpp"
#include "io/scan/pairs.hpp"

namespace pinion {

/// A format either opens as a source, or has pictures that are only decoded whole.
struct Decoder {
    std::string_view name;
    bool (*recognises)(std::string_view head);
    std::unique_ptr<ImageSource> (*open)(InputFile& file, const ImageChoice& choice) = nullptr;
    const FilePair* pair = nullptr;
    Array (*read)(InputFile& file, std::optional<std::int64_t> page) = nullptr;
    ArrayForm (*form)(InputFile& file, std::optional<std::int64_t> page) = nullptr;
};

/// The file that a user named, unpacked; or if that has the samples of a pair, its header.
class ImageInput {
public:
    explicit ImageInput(InputFile named);

    InputFile& file() { return file_; }

    /// The content tells the format. It is an error if it tells none.
    const Decoder& decoder() const;
    bool opens_as_source() const { return decoder_ != nullptr && decoder_->open != nullptr; }

    /// This must outlive the source.
    std::unique_ptr<ImageSource> open(ImageChoice choice);

private:
    InputFile file_;
    const Decoder* decoder_ = nullptr;
    std::optional<std::string> samples_path_;
};

}  // namespace pinion
