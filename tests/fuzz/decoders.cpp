// The file decoders. Any bytes must give an array or an Error, and a file's slabs must add up to
// the whole.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "io/bmp.hpp"
#include "io/dicom/dicom.hpp"
#include "io/image_file.hpp"
#include "io/jpeg.hpp"
#include "io/nifti/nifti.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"
#include "io/pnm.hpp"
#include "io/slab_file.hpp"
#include "io/volumes/volumes.hpp"
#include "runtime/settings.hpp"
#include "target.hpp"

namespace pinion::fuzz {
namespace {

void read_picture(const std::string& path) {
    const Array image = read_image({{path}});
    require(image.size() > 0 && image.is_dense(), "an image is empty or not dense");
}

void read_picture_and_last_page(const std::string& path) {
    read_image({{path}}, {.choice = {.page = -1}});
    read_picture(path);
}

/// The header of a pair stands for its samples too.
void read_scan(const std::string& path) {
    const ReadOptions options{.choice = {.samples_path = path}};
    read_image({{path}}, {.choice = {.page = -1, .samples_path = path}});
    const Array image = read_image({{path}}, options);
    require(image.size() > 0 && image.is_dense(), "an image is empty or not dense");
    require(describe_image({{path}}, options).form == ArrayForm::of(image),
            "iminfo has another form");
}

/// Version 2 is read by the HDF5 library.
bool is_minc1(std::string_view head) {
    return is_minc(head) && head.starts_with("CDF");
}

void read_in_slabs(const std::string& path) {
    InputFile file(path);
    const Array whole = dense_on_host(is_npy(file.head()) ? open_npy(file)->read_all()
                                                          : open_tiff(file)->read_all());
    SlabReader reader({path});
    require(reader.form() == ArrayForm::of(whole), "the slabs have another form");

    // Backwards, and in thirds that seldom start where a strip does.
    for (std::int64_t end = whole.extent(0); end > 0;) {
        const std::int64_t count = std::min(end, whole.extent(0) / 3 + 1);
        end -= count;
        const Array slab = reader.read(end, count);
        const std::byte* const expected = whole.host_bytes() + slab.bytes() / count * end;
        require(std::memcmp(slab.host_bytes(), expected, slab.bytes()) == 0, "a slab differs");
    }
}

struct Decoder {
    std::string_view name;
    bool (*recognises)(std::string_view head);
    void (*read)(const std::string& path);
};

constexpr std::array decoders{
    Decoder{"afni", is_afni, read_scan},
    Decoder{"bmp", is_bmp, read_picture},
    Decoder{"dicom", is_dicom, read_picture_and_last_page},
    Decoder{"ecat", is_ecat, read_scan},
    Decoder{"jpeg", is_jpeg, read_picture},
    Decoder{"mgh", is_mgh, read_scan},
    Decoder{"minc", is_minc1, read_scan},
    Decoder{"npy", is_npy, read_in_slabs},
    Decoder{"par", is_par, read_scan},
    Decoder{"png", is_png, read_picture},
    Decoder{"pnm", is_pnm, read_picture},
    Decoder{"nifti", is_nifti, read_scan},
    Decoder{"tiff", is_tiff, read_in_slabs},
};

void decode(const Decoder& decoder, std::string_view bytes) {
    static const int descriptor = memfd_create("input", 0);
    if (!decoder.recognises(bytes)) {
        return;
    }
    require(ftruncate(descriptor, 0) == 0 &&
                pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input could not be written");
    // Larger arrays come from a pool, whose spare bytes would hide an overrun.
    settings().file_limit = (1 << 16) - 1;
    try {
        decoder.read(fmt::format("/proc/self/fd/{}", descriptor));
    } catch (const Error&) {
        // Refusing a file is as right as reading it.
    }
}

}  // namespace

Target decoder_target(std::string_view name) {
    for (const Decoder& decoder : decoders) {
        if (decoder.name == name) {
            return [&decoder](std::string_view bytes) { decode(decoder, bytes); };
        }
    }
    return nullptr;
}

}  // namespace pinion::fuzz
