#include <array>

#include "base/system_files.hpp"
#include "io/extension.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/hdf5/types.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace h5 {
namespace {

/// Links may lead to one group many times over, so a small file may hold any number of items.
constexpr std::size_t most_items = 1 << 20;

/// The library's own message would be about a folder of plugins.
void explain_missing_filter(hid_t dataset) {
    const Id settings(PINION_H5(H5Dget_create_plist)(dataset));
    for (int i = 0; i < PINION_H5(H5Pget_nfilters)(settings); ++i) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter = PINION_H5(H5Pget_filter2)(
            settings, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
        if (PINION_H5(H5Zfilter_avail)(filter) <= 0) {
            throw Error({"LIBRARY", "HDF5"},
                        "it needs HDF5's filter {} ({}): install its plugin, and name that "
                        "folder in HDF5_PLUGIN_PATH",
                        filter, quote(name.data()));
        }
    }
}

void read_elements(hid_t dataset, const Cutout& exact, hid_t in_memory, void* elements) {
    if (exact.count.contains(0)) {
        return;
    }
    try {
        checked(PINION_H5(H5Dread)(dataset, in_memory, space_of(exact.count),
                                   select_cutout(dataset, exact), H5P_DEFAULT, elements));
    } catch (const Error&) {
        explain_missing_filter(dataset);
        throw;
    }
}

Item read_dataset(hid_t dataset, const Cutout& cutout, DecodedTotal& total) {
    const Cutout exact = cutout.within(shape_of_space(Id(PINION_H5(H5Dget_space)(dataset))));
    const auto read = [&](hid_t in_memory, void* elements) {
        read_elements(dataset, exact, in_memory, elements);
    };
    return decode(Id(PINION_H5(H5Dget_type)(dataset)), exact.count, read, total);
}

/// In the order of their making, if the group has kept that.
Texts link_names(hid_t group) {
    unsigned kept = 0;
    checked(
        PINION_H5(H5Pget_link_creation_order)(Id(PINION_H5(H5Gget_create_plist)(group)), &kept));
    Texts names;
    checked(PINION_H5(H5Literate)(group, kept != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME,
                                  H5_ITER_INC, nullptr, collect_name, &names));
    return names;
}

class Hdf5Archive final : public Archive {
public:
    explicit Hdf5Archive(const std::string& path) : file_(open_file(path, H5F_ACC_RDONLY)) {}

    std::vector<Entry> entries() override { return list_datasets(file_); }

    Members read_all() override { return read_group(require_object(file_, "/"), "", 0); }

    std::optional<Item> read(const std::string& name, const Cutout& cutout) override {
        const std::optional<Id> object = open_object(file_, name);
        return object ? std::optional(read_object(*object, name, cutout, 0)) : std::nullopt;
    }

private:
    Item read_object(hid_t object, const std::string& path, const Cutout& cutout, int depth) {
        if (is_group(object)) {
            return cutout_of(read_group(object, path + "/", depth), cutout);
        }
        return naming_item(path, [&] { return read_dataset(object, cutout, total_); });
    }

    Members read_group(hid_t group, const std::string& prefix, int depth) {
        check_nesting(depth);
        Members members;
        for (const std::string& name : link_names(group)) {
            if (++items_ > most_items) {
                throw Error({"LIMIT", "SIZE"}, "it has more than {} items: give name=", most_items);
            }
            const Id object = require_object(group, name);
            if (PINION_H5(H5Iget_type)(object) != H5I_DATATYPE) {
                members.push_back({name, read_object(object, prefix + name, {}, depth + 1)});
            }
        }
        return members;
    }

    Id file_;
    DecodedTotal total_;
    std::size_t items_ = 0;
};

std::string only_dataset(hid_t file) {
    const Texts names = names_of(list_datasets(file));
    if (names.size() != 1) {
        throw Error({"FILE", "NAME"}, "give the name of a dataset: the names are {}",
                    list_names(names));
    }
    return names.front();
}

class Hdf5Source final : public SlabSource {
public:
    Hdf5Source(const std::string& path, const std::optional<std::string>& name)
        : path_(path_string(std::filesystem::absolute(system_path(path)))) {
        const Id file = open_file(path_, H5F_ACC_RDONLY);
        name_ = name ? *name : only_dataset(file);
        form_ = form_of(require_object(file, name_));
    }

    const ArrayForm& form() const override { return form_; }

    Array read(std::int64_t first, std::int64_t count) override {
        const Id file = open_file(path_, H5F_ACC_RDONLY);
        const Id dataset = require_object(file, name_);
        const ArrayForm now = form_of(dataset);
        if (now.slab(0) != form_.slab(0) || now.shape[0] < form_.shape[0]) {
            throw Error({"FILE", "UNEQUAL"}, "{} has changed during the job", quote(name_));
        }
        // The file limit is for a row, so a slab may pass it.
        Array slab = allocate(form_.slab(count));
        const Cutout exact = Cutout{{first}, {count}}.within(form_.shape);
        read_elements(dataset, exact, number_type(Id(PINION_H5(H5Dget_type)(dataset)))->in_memory,
                      slab.writable_host_bytes());
        if (slab.type() == DType::boolean) {
            normalise_truths(slab);
        }
        return slab;
    }

private:
    ArrayForm form_of(hid_t object) const {
        if (PINION_H5(H5Iget_type)(object) == H5I_DATASET) {
            const Shape shape = shape_of_space(Id(PINION_H5(H5Dget_space)(object)));
            const auto number = number_type(Id(PINION_H5(H5Dget_type)(object)));
            if (number && !shape.empty()) {
                checked_size(shape);
                return {number->type, shape};
            }
        }
        throw Error({"FILE", "FORMAT"}, "{} is not an array of numbers", quote(name_));
    }

    std::string path_;
    std::string name_;
    ArrayForm form_{};
};

Members read_attributes(hid_t object) {
    Texts names;
    checked(
        PINION_H5(H5Aiterate2)(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names));
    DecodedTotal total;
    Members attributes;
    for (const std::string& name : names) {
        const Id attribute(PINION_H5(H5Aopen)(object, name.c_str(), H5P_DEFAULT));
        const Id type(PINION_H5(H5Aget_type)(attribute));
        const Shape shape = shape_of_space(Id(PINION_H5(H5Aget_space)(attribute)));
        const auto read = [&](hid_t in_memory, void* elements) {
            checked(shape.contains(0) ? 0 : PINION_H5(H5Aread)(attribute, in_memory, elements));
        };
        if (checked(PINION_H5(H5Tdetect_class)(type, H5T_REFERENCE)) == 0) {
            attributes.push_back(
                {name, naming_item(name, [&] { return decode(type, shape, read, total); })});
        }
    }
    return attributes;
}

}  // namespace
}  // namespace h5

bool is_hdf5(std::string_view head) {
    return head.starts_with("\x89HDF\r\n\x1a\n");
}

bool has_hdf5_extension(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == ".h5" || extension == ".hdf5";
}

std::unique_ptr<Archive> open_hdf5(const std::string& path) {
    return std::make_unique<h5::Hdf5Archive>(path);
}

std::unique_ptr<SlabSource> open_hdf5_slabs(const std::string& path,
                                            const std::optional<std::string>& name) {
    return std::make_unique<h5::Hdf5Source>(path, name);
}

Members read_hdf5_attributes(const std::string& path, const std::string& name) {
    return decode_file(path, [&](InputFile& /*file*/) {
        const h5::Id file = h5::open_file(path, H5F_ACC_RDONLY);
        return h5::read_attributes(h5::require_object(file, name));
    });
}

}  // namespace pinion
