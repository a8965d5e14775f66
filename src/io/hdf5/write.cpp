#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/hdf5/output.hpp"
#include "io/hdf5/types.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace h5 {
namespace {

void write_elements(hid_t dataset, const Cutout& exact, hid_t in_memory, const void* elements) {
    if (!exact.count.contains(0)) {
        checked(PINION_H5(H5Dwrite)(dataset, in_memory, space_of(exact.count),
                                    select_cutout(dataset, exact), H5P_DEFAULT, elements));
    }
}

void write_item(const Output& output, hid_t group, const std::string& name, const Item& item) {
    if (const auto* members = std::get_if<Members>(&item)) {
        const Id inner = output.open_or_create_group(group, name);
        for (const Member& member : *members) {
            write_item(output, inner, member.name, member.item);
        }
        return;
    }
    const Encoded encoded(item);
    output.check_room(encoded.bytes());
    const Id dataset = output.create_dataset(encoded.type(), encoded.shape());
    write_elements(dataset, Cutout().within(encoded.shape()), encoded.type(), encoded.elements());
    output.link(dataset, group, name);
}

/// Where the array goes in a dataset of that shape.
Cutout cutout_for(const Shape& shape, const Array& array, const std::optional<Dims>& start) {
    const bool has_same_rows =
        std::equal(array.shape().begin() + 1, array.shape().end(),
                   shape.begin() + std::min<std::size_t>(shape.size(), 1), shape.end());
    if (array.rank() != shape.size() || (!start && !has_same_rows)) {
        throw Error({"VALUE", "SHAPE"}, "can't {} an array of shape {} to a dataset of shape {}",
                    start ? "write" : "append", describe(array.shape()),
                    shape.empty() ? "()" : describe(shape));
    }
    Cutout exact{start.value_or(Dims{shape[0]}), array.shape()};
    if (exact.start.size() > shape.size()) {
        throw Error({"VALUE", "INDEX"}, "start has more entries than the array has axes");
    }
    while (exact.start.size() < shape.size()) {
        exact.start.push_back(0);
    }
    for (const std::int64_t position : exact.start) {
        check_between("start", position, 0, INT64_MAX / 2);
    }
    return exact;
}

void resize_dataset(hid_t dataset, const Shape& shape) {
    checked_size(shape);
    if (PINION_H5(H5Dset_extent)(dataset, extents_of(shape).data()) < 0) {
        throw Error({"VALUE", "INDEX"}, "it was made with a fixed size, and can't grow to {}",
                    describe(shape));
    }
}

/// Dense host elements as they would be read back from a narrower type, such as float16.
Array as_stored(const Array& elements, hid_t in_memory, hid_t stored) {
    if (PINION_H5(H5Tget_size)(stored) >= size_of(elements.type())) {
        return elements;
    }
    Array kept(elements.type(), elements.shape());
    std::byte* const bytes = kept.writable_host_bytes();
    std::copy_n(elements.host_bytes(), elements.bytes(), bytes);
    std::vector<std::byte> background(elements.bytes());
    for (const auto& [from, to] : {std::pair(in_memory, stored), std::pair(stored, in_memory)}) {
        checked(
            PINION_H5(H5Tconvert)(from, to, kept.size(), bytes, background.data(), H5P_DEFAULT));
    }
    return kept;
}

/// A real may be rounded, but not to infinity, and an integer not at all.
void check_values_kept(const Array& given, const Array& kept) {
    const Array before = flat(given).with_mark(Mark::none);
    const Array after = flat(kept).with_mark(Mark::none);
    const Array spoilt = find_nonzero(is_exact(given.type()) ? before != after
                                                             : apply(op::is_finite, before) &&
                                                                   !apply(op::is_finite, after));
    if (spoilt.size() > 0) {
        throw Error({"VALUE", "RANGE"}, "its type would {} element {} of the array",
                    is_exact(given.type()) ? "change the integer in" : "overflow at",
                    narrow(spoilt, 0, 0, 1).item().as<std::int64_t>());
    }
}

void write_cutout(const Output& output, hid_t dataset, const Array& array,
                  const std::optional<Dims>& start) {
    const std::optional<NumberType> number =
        is_group(dataset) ? std::nullopt : number_type(Id(PINION_H5(H5Dget_type)(dataset)));
    if (!number || kind_of(array.type()) > kind_of(number->type)) {
        throw Error({"VALUE", "TYPE"}, "it can't hold {}", name_of(array.type()));
    }
    const Array dense = dense_on_host(array);
    check_samples_fit(dense, number->type, "that is the dataset's type");
    const Array elements = dense_on_host(cast(dense, number->type));
    if (elements.size() > 0 && !is_exact(number->type)) {
        const Id stored(PINION_H5(H5Dget_type)(dataset));
        check_values_kept(dense, as_stored(elements, number->in_memory, stored));
    }
    output.check_room(elements.bytes());

    const Shape before = shape_of_space(Id(PINION_H5(H5Dget_space)(dataset)));
    const Cutout exact = cutout_for(before, array, start);
    Shape after = before;
    for (std::size_t axis = 0; axis < after.size(); ++axis) {
        after[axis] = std::max(after[axis], exact.start[axis] + exact.count[axis]);
    }
    if (after != before) {
        resize_dataset(dataset, after);
    }
    try {
        write_elements(dataset, exact, number->in_memory, elements.host_bytes());
        output.flush();
    } catch (const Error&) {
        PINION_H5(H5Dset_extent)(dataset, extents_of(before).data());
        throw;
    }
}

void write_attributes(hid_t object, const Members& attributes) {
    // An attribute lies in its object's header. All are checked before an older one is removed.
    constexpr std::size_t most_bytes = 64000;
    std::vector<Encoded> values;
    for (const Member& attribute : attributes) {
        naming_item(attribute.name, [&] {
            if (values.emplace_back(attribute.item).bytes() + attribute.name.size() > most_bytes) {
                throw Error({"LIMIT", "SIZE"}, "an attribute holds {} bytes: save it as a dataset",
                            most_bytes);
            }
            if (attribute.name.empty()) {
                throw Error({"FILE", "NAME"}, "an attribute needs a name");
            }
        });
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        const char* const name = attributes[i].name.c_str();
        const Encoded& value = values[i];
        if (checked(PINION_H5(H5Aexists)(object, name)) > 0) {
            checked(PINION_H5(H5Adelete)(object, name));
        }
        const Id attribute(PINION_H5(H5Acreate2)(
            object, name, value.type(), space_of(value.shape()), H5P_DEFAULT, H5P_DEFAULT));
        if (value.bytes() > 0) {
            checked(PINION_H5(H5Awrite)(attribute, value.type(), value.elements()));
        }
    }
}

void edit_file(const std::string& path, Output::Older older, bool compresses,
               const std::function<void(const Output&)>& edit) {
    Output output(path, older, compresses);
    naming_output(path, [&] { edit(output); });
    output.commit();
}

class Hdf5Sink final : public SlabSink {
public:
    Hdf5Sink(std::string path, std::string name, const ArrayForm& form, bool compresses)
        : path_(std::move(path)),
          name_(std::move(name)),
          output_(path_, Output::Older::keep, compresses) {
        naming_output(path_, [&] {
            output_.check_room(form.shape.product() * size_of(form.type));
            dataset_ = output_.create_dataset(type_in_memory(form.type), form.shape);
        });
    }

    void write(const Array& slab) override {
        Cutout exact = Cutout().within(slab.shape());
        exact.start[0] = std::exchange(written_, written_ + slab.extent(0));
        naming_output(path_, [&] {
            write_elements(*dataset_, exact, type_in_memory(slab.type()),
                           dense_on_host(slab).host_bytes());
        });
    }

    void finish() override {
        naming_output(path_, [&] { output_.link(*dataset_, output_.file(), name_); });
        dataset_.reset();
        output_.commit();
    }

private:
    std::string path_;
    std::string name_;
    Output output_;
    std::optional<Id> dataset_;
    std::int64_t written_ = 0;
};

}  // namespace
}  // namespace h5

void write_hdf5(const std::string& path, const Members& members, bool compresses) {
    h5::edit_file(path, h5::Output::Older::replace, compresses, [&](const h5::Output& output) {
        for (const Member& member : members) {
            h5::write_item(output, output.file(), member.name, member.item);
        }
    });
}

void put_hdf5_item(const std::string& path, const std::string& name, const Item& item,
                   bool compresses) {
    h5::edit_file(path, h5::Output::Older::keep, compresses, [&](const h5::Output& output) {
        h5::write_item(output, output.file(), name, item);
    });
}

void put_hdf5_cutout(const std::string& path, const std::string& name, const Array& array,
                     const std::optional<Dims>& start, bool compresses) {
    using namespace h5;
    edit_file(path, Output::Older::keep, compresses, [&](const Output& output) {
        if (const std::optional<Id> dataset = open_object(output.file(), name)) {
            naming_item(name, [&] { write_cutout(output, *dataset, array, start); });
            return;
        }
        const Id dataset = output.create_dataset(type_in_memory(array.type()), array.shape());
        write_cutout(output, dataset, array, start.value_or(Dims()));
        output.link(dataset, output.file(), name);
    });
}

void put_hdf5_attributes(const std::string& path, const std::string& name,
                         const Members& attributes) {
    h5::edit_file(path, h5::Output::Older::keep, false, [&](const h5::Output& output) {
        output.check_room(0);
        h5::write_attributes(h5::require_object(output.file(), name), attributes);
    });
}

std::unique_ptr<SlabSink> create_hdf5_slabs(const std::string& path, const std::string& name,
                                            const ArrayForm& form, bool compresses) {
    return std::make_unique<h5::Hdf5Sink>(path, name, form, compresses);
}

}  // namespace pinion
