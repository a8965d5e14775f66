#include "io/scan/image_source.hpp"

#include "io/samples.hpp"

namespace pinion {
namespace {

std::string list_entries(const std::vector<SeriesEntry>& entries) {
    constexpr std::size_t most_listed = 12;
    std::string text;
    for (std::size_t index = 0; index < std::min(entries.size(), most_listed); ++index) {
        const SeriesEntry& entry = entries[index];
        text += fmt::format("{}{} is {}{}", index > 0 ? "; " : "", index,
                            quote(entry.description.empty() ? entry.id : entry.description),
                            entry.remark.empty() ? "" : ", " + entry.remark);
    }
    return entries.size() > most_listed ? text + "; list_series gives the rest" : text;
}

/// Copies `count` samples, which lie that many apart on each side.
void copy_spaced(const std::byte* source, std::size_t source_step, std::byte* target,
                 std::size_t target_step, std::size_t count, std::size_t bytes) {
    with_unsigned(std::min<std::size_t>(bytes, 8), [=](auto word) {
        const std::size_t words = bytes / sizeof word;
        for (std::size_t part = 0; part < words; ++part) {
            const auto* from = reinterpret_cast<const decltype(word)*>(source) + part;
            auto* to = reinterpret_cast<decltype(word)*>(target) + part;
            for (std::size_t i = 0; i < count; ++i) {
                to[i * target_step * words] = from[i * source_step * words];
            }
        }
    });
}

}  // namespace

std::size_t choose_series(const std::vector<SeriesEntry>& entries,
                          const std::optional<std::string>& wanted) {
    std::vector<std::size_t> matches;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (wanted == std::to_string(index)) {
            return index;
        }
        if (!wanted || wanted == entries[index].id || wanted == entries[index].description) {
            matches.push_back(index);
        }
    }
    if (matches.size() == 1) {
        return matches[0];
    }
    if (wanted) {
        throw Error({"FILE", "NAME"}, "{} series are {}: {}", matches.empty() ? "no" : "several",
                    quote(*wanted), list_entries(entries));
    }
    throw Error({"FILE", "UNEQUAL"}, "there are {} series, so choose one with series=: {}",
                entries.size(), list_entries(entries));
}

Array ImageSource::read(std::int64_t first, std::int64_t count) {
    return read_box(Cutout{{first}, {count}}.within(form().shape));
}

ArrayForm ImageSource::form_of(const Cutout& box) const {
    const bool has_alpha = form().has_alpha && box.count.back() == form().shape.back();
    return {form().type, box.count, form().has_channels, has_alpha};
}

Array PlaneSource::read_box(const Cutout& box) {
    const std::string& axes = info_.calibration.axes;
    const auto along = [&](char letter) {
        const std::size_t axis = axes.find(letter);
        return axis == std::string::npos
                   ? Extent{0, 1}
                   : Extent{box.start[axis], box.start[axis] + box.count[axis]};
    };
    const bool has_all_channels = !form().has_channels || box.count.back() == form().shape.back();
    Array result = allocate(form_of(box));
    if (result.size() == 0) {
        return result;
    }

    const std::size_t leading = axes.find('y');
    const std::int64_t count =
        result.size() / (along('y').size() * along('x').size() * along('c').size());
    for (std::int64_t done = 0; done < count; ++done) {
        std::int64_t place = 0;
        std::int64_t stride = 1;
        std::int64_t rest = done;
        for (std::size_t axis = leading; axis-- > 0; rest /= box.count[axis]) {
            place += (box.start[axis] + rest % box.count[axis]) * stride;
            stride *= form().shape[axis];
        }
        std::byte* const pixels = result.writable_host_bytes() + done * (result.bytes() / count);
        if (has_all_channels && planes_of_channels_ == 1) {
            read_plane(place, along('y'), along('x'), pixels);
        } else {
            gather_channels(place, along('y'), along('x'), along('c'), pixels);
        }
    }
    return result;
}

void PlaneSource::gather_channels(std::int64_t place, Extent rows, Extent columns, Extent channels,
                                  std::byte* pixels) {
    const std::int64_t samples = form().shape.back() / planes_of_channels_;
    const std::size_t bytes = size_of(form().type);
    const Array plane(form().type, {rows.size(), columns.size(), samples});
    for (std::int64_t channel = channels.first; channel < channels.end; ++channel) {
        if (channel == channels.first || channel % samples == 0) {
            read_plane(place * planes_of_channels_ + channel / samples, rows, columns,
                       plane.writable_host_bytes());
        }
        copy_spaced(plane.host_bytes() + channel % samples * bytes, samples,
                    pixels + (channel - channels.first) * bytes, channels.size(),
                    rows.size() * columns.size(), bytes);
    }
}

void copy_plane_part(const Array& plane, Extent rows, Extent columns, DType type,
                     std::byte* pixels) {
    const std::int64_t samples = channel_count(plane);
    const std::size_t count = columns.size() * samples;
    for (std::int64_t row = rows.first; row < rows.end; ++row, pixels += count * size_of(type)) {
        const std::size_t start = (row * plane.extent(1) + columns.first) * samples;
        convert_samples(plane.type(), plane.host_bytes() + start * size_of(plane.type()), type,
                        pixels, count);
    }
}

}  // namespace pinion
