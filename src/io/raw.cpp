#include "io/raw.hpp"

#include <algorithm>
#include <fstream>

#include "array/core/placement.hpp"
#include "base/system_files.hpp"
#include "io/input_file.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace {

void fill_open_extent(std::int64_t& extent, const Shape& shape, DType type, std::size_t bytes) {
    extent = 1;
    const std::size_t step = checked_size(shape) * size_of(type);
    if (step == 0 || bytes % step != 0) {
        throw Error({"FILE", "DAMAGED"},
                    "its {} bytes from the offset on are no multiple of {}: check the type, the "
                    "extents and the offset",
                    bytes, step);
    }
    extent = static_cast<std::int64_t>(bytes / step);
}

void patch_file(const std::string& path, std::int64_t offset, std::string_view bytes) {
    if (!may_write(path)) {
        throw file_error("write", path);
    }
    std::error_code ignored;
    const std::ios::openmode keeping =
        std::filesystem::exists(system_path(path), ignored) ? std::ios::in : std::ios::openmode();
    std::fstream file(system_path(path), std::ios::out | std::ios::binary | keeping);
    file.seekp(offset).write(bytes.data(), std::ssize(bytes));
    file.close();
    if (!file) {
        throw file_error("write", path);
    }
}

}  // namespace

Array read_raw(const std::string& path, DType type, Shape shape, std::int64_t offset,
               std::endian order) {
    return decode_file(path, [&](InputFile& file) {
        if (auto* const open = std::ranges::find(shape, -1); open != shape.end()) {
            file.allow_seeking();
            file.seek(offset);
            fill_open_extent(*open, shape, type, file.size() - offset);
        }
        const std::size_t bytes = checked_size(shape) * size_of(type);
        if (!file.is_pipe() && offset + bytes > file.size()) {
            throw Error({"FILE", "DAMAGED"}, "{} {} from offset {} need {} bytes, but it has {}",
                        describe(shape), name_of(type), offset, offset + bytes, file.size());
        }
        decoded_bytes(type, shape);
        Array array(type, shape);
        file.seek(offset);
        file.read(array.writable_host_bytes(), bytes);
        if (type == DType::boolean) {
            normalise_truths(array);
        } else if (order != std::endian::native) {
            swap_byte_order(array);
        }
        return array;
    });
}

void write_raw(const std::string& path, const Array& array, std::optional<std::int64_t> offset,
               std::endian order) {
    const bool is_swapped = order != std::endian::native;
    const Array dense = is_swapped ? Array(array.type(), array.shape()) : dense_on_host(array);
    if (is_swapped) {
        copy_to_memory(array, dense.writable_host_bytes());
        swap_byte_order(dense);
    }
    const std::string_view bytes(dense.host_data<char>(), dense.bytes());
    if (offset) {
        patch_file(path, *offset, bytes);
        return;
    }
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace pinion
