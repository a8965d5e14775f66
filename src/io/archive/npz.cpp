// NumPy's zip archive of .npy files.

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>

#include "base/optional_library.hpp"
#include "io/archive/archive.hpp"
#include "io/npy.hpp"

namespace pinion {
namespace {

constexpr OptionalLibrary minizip{"minizip", PINION_MINIZIP_FILE, PINION_MINIZIP_VERSION,
                                  "libminizip1"};
constexpr std::string_view npy_suffix = ".npy";
constexpr std::string_view empty_zip = "PK\5\6";

/// minizip counts bytes in an `int`.
constexpr std::size_t longest_zip_transfer = 1 << 30;

using ZipHandle = std::unique_ptr<void, int (*)(void*)>;

void check_unzip(int status) {
    if (status == UNZ_CRCERROR) {
        throw damaged_file(".npz", "a checksum does not match");
    }
    if (status != UNZ_OK) {
        throw damaged_file(".npz", "its zip archive is cut short or malformed");
    }
}

class NpzArchive final : public Archive {
public:
    explicit NpzArchive(const std::string& path)
        : zip_(PINION_FROM(minizip, unzOpen64)(path.c_str()), &PINION_FROM(minizip, unzClose)) {
        // minizip can't open an empty archive, and takes one that lacks its last bytes for empty.
        if (InputFile(path).head().starts_with(empty_zip)) {
            return;
        }
        unz_global_info64 all{};
        check_unzip(PINION_FROM(minizip, unzGetGlobalInfo64)(zip_.get(), &all));
        check_unzip(all.number_entry > 0 ? UNZ_OK : UNZ_BADZIPFILE);
        std::string name(UINT16_MAX + 1, 0);
        for (ZPOS64_T i = 0; i < all.number_entry; ++i) {
            check_unzip(i > 0 ? PINION_FROM(minizip, unzGoToNextFile)(zip_.get()) : UNZ_OK);
            check_unzip(PINION_FROM(minizip, unzGetCurrentFileInfo64)(
                zip_.get(), nullptr, name.data(), name.size(), nullptr, 0, nullptr, 0));
            Part& part = parts_.emplace_back(Part{name.substr(0, name.find('\0'))});
            check_unzip(PINION_FROM(minizip, unzGetFilePos64)(zip_.get(), &part.place));
        }
    }

    bool holds_only_arrays() const {
        return std::ranges::all_of(
            parts_, [](const Part& part) { return part.file.ends_with(npy_suffix); });
    }

    std::vector<Entry> entries() override {
        std::vector<Entry> entries;
        for (const Part& part : parts_) {
            naming_item(part.name(), [&] {
                InputFile file = open(part);
                entries.push_back(describe_npy(file));
            });
            entries.back().name = part.name();
        }
        return entries;
    }

    Members read_all() override {
        Members members;
        for (const Part& part : parts_) {
            members.push_back({part.name(), read(part)});
        }
        return members;
    }

    std::optional<Item> read(const std::string& name, const Cutout& cutout) override {
        const auto part = std::ranges::find(parts_, name, &Part::name);
        return part != parts_.end() ? std::optional(cutout_of(read(*part), cutout)) : std::nullopt;
    }

private:
    struct Part {
        std::string file;
        unz64_file_pos place{};

        std::string name() const { return file.substr(0, file.size() - npy_suffix.size()); }
    };

    // The checksum covers the whole part.
    Item read(const Part& part) {
        return naming_item(part.name(), [&] {
            InputFile file = open(part);
            Item item = read_npy(file, {}, total_);
            check_unzip(PINION_FROM(minizip, unzeof)(zip_.get()) == 1 ? UNZ_OK : UNZ_BADZIPFILE);
            check_unzip(PINION_FROM(minizip, unzCloseCurrentFile)(zip_.get()));
            return item;
        });
    }

    InputFile open(const Part& part) {
        check_unzip(PINION_FROM(minizip, unzGoToFilePos64)(zip_.get(), &part.place));
        check_unzip(PINION_FROM(minizip, unzOpenCurrentFile)(zip_.get()));
        auto* const unpack = &PINION_FROM(minizip, unzReadCurrentFile);
        InputFile file([zip = zip_.get(), unpack](void* destination, std::size_t count) {
            std::size_t done = 0;
            for (int step = 1; step > 0 && done < count; done += std::max(step, 0)) {
                step = unpack(zip, static_cast<char*>(destination) + done,
                              std::min(count - done, longest_zip_transfer));
            }
            return done;
        });
        if (!is_npy(file.head())) {
            throw damaged_file(".npz", "it does not start as .npy does");
        }
        return file;
    }

    ZipHandle zip_;
    std::vector<Part> parts_;
    DecodedTotal total_;
};

int close_zip(void* zip) {
    return PINION_FROM(minizip, zipClose)(zip, nullptr);
}

int start_zip_part(void* zip, const std::string& name, bool compresses) {
    constexpr uLong name_is_utf8 = 1 << 11;
    constexpr int may_pass_4_gib = 1;
    // NumPy too gives every part the format's first day, so that equal arrays make equal files.
    const zip_fileinfo info{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    return PINION_FROM(minizip, zipOpenNewFileInZip4_64)(
        zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, compresses ? Z_DEFLATED : 0,
        compresses ? Z_DEFAULT_COMPRESSION : 0, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY,
        nullptr, 0, 0, name_is_utf8, may_pass_4_gib);
}

}  // namespace

bool is_zip(std::string_view head) {
    return head.starts_with("PK\3\4") || head.starts_with(empty_zip);
}

std::unique_ptr<Archive> open_npz(const std::string& path) {
    auto archive = std::make_unique<NpzArchive>(path);
    return archive->holds_only_arrays() ? std::move(archive) : nullptr;
}

void write_npz(const std::string& path, const Members& members, bool compresses) {
    const auto check = [&](int status) {
        if (status != ZIP_OK) {
            throw file_error("write", path);
        }
    };
    AtomicFile file(path, AtomicFile::Draft::named);
    ZipHandle zip(PINION_FROM(minizip, zipOpen64)(file.draft_path().c_str(), APPEND_STATUS_CREATE),
                  close_zip);
    const auto write = [&](std::string_view bytes) {
        for (std::size_t at = 0; at < bytes.size(); at += longest_zip_transfer) {
            const std::string_view piece = bytes.substr(at, longest_zip_transfer);
            check(PINION_FROM(minizip, zipWriteInFileInZip)(zip.get(), piece.data(), piece.size()));
        }
    };
    for (const Member& member : members) {
        if (member.name.size() + npy_suffix.size() > UINT16_MAX) {
            throw Error({"LIMIT", "SIZE"}, "the name {} is too long", quote(member.name));
        }
        check(start_zip_part(zip.get(), member.name + std::string(npy_suffix), compresses));
        naming_item(member.name, [&] { write_npy(write, member.item); });
        check(PINION_FROM(minizip, zipCloseFileInZip)(zip.get()));
    }
    check(close_zip(zip.release()));
    file.commit();
}

}  // namespace pinion
