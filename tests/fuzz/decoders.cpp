// A libFuzzer target for the decoder that PINION_FUZZ_DECODER names; scripts/fuzz builds and runs
// it. Any bytes must give an array or an Error, and a file's slabs must add up to the whole.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "array/placement.hpp"
#include "io/bmp.hpp"
#include "io/dicom/dicom.hpp"
#include "io/image_file.hpp"
#include "io/jpeg.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"
#include "io/pnm.hpp"
#include "io/slab_file.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

void require(bool condition, const char* failure) {
    if (!condition) {
        std::fprintf(stderr, "%s\n", failure);
        std::abort();
    }
}

void read_picture(const std::string& path) {
    const Array image = read_image(path);
    require(image.size() > 0 && image.is_dense(), "an image is empty or not dense");
}

void read_picture_and_last_page(const std::string& path) {
    read_image(path, {.page = -1});
    read_picture(path);
}

void read_in_slabs(const std::string& path) {
    InputFile file(path);
    const Array whole =
        dense_on_host((is_npy(file.head()) ? open_npy(file) : open_tiff(file))->read_all());
    SlabReader reader(path);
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

struct Target {
    std::string_view name;
    bool (*recognises)(std::string_view head);
    void (*read)(const std::string& path);
};

constexpr std::array targets{
    Target{"bmp", is_bmp, read_picture},    Target{"dicom", is_dicom, read_picture_and_last_page},
    Target{"jpeg", is_jpeg, read_picture},  Target{"npy", is_npy, read_in_slabs},
    Target{"png", is_png, read_picture},    Target{"pnm", is_pnm, read_picture},
    Target{"tiff", is_tiff, read_in_slabs},
};

const Target& chosen_target() {
    const char* const name = std::getenv("PINION_FUZZ_DECODER");
    const auto* const found = std::find_if(targets.begin(), targets.end(), [&](const Target& row) {
        return name != nullptr && row.name == name;
    });
    require(found != targets.end(), "PINION_FUZZ_DECODER names no decoder");
    return *found;
}

void fuzz(std::string_view bytes) {
    static const Target& target = chosen_target();
    static const int descriptor = memfd_create("input", 0);
    if (!target.recognises(bytes)) {
        return;
    }
    require(ftruncate(descriptor, 0) == 0 &&
                pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input could not be written");
    // Larger arrays come from a pool, whose spare bytes would hide an overrun.
    settings().file_limit = (1 << 16) - 1;
    try {
        target.read(fmt::format("/proc/self/fd/{}", descriptor));
    } catch (const Error&) {
        // Refusing a file is as right as reading it.
    }
}

}  // namespace
}  // namespace pinion

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    pinion::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
