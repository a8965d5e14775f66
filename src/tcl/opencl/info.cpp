#include "tcl/opencl/info.hpp"

#include <algorithm>
#include <cstring>

#include "tcl/core/encoding.hpp"

namespace pinion::tcl::opencl {
namespace {

template <class T>
std::vector<T> values_in(std::string_view bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
    return values;
}

cl_ulong number_in(std::string_view bytes) {
    if (bytes.size() == sizeof(cl_uint)) {
        return values_in<cl_uint>(bytes).front();
    }
    return bytes.size() == sizeof(cl_ulong) ? values_in<cl_ulong>(bytes).front() : 0;
}

std::string_view text_in(std::string_view bytes) {
    return bytes.substr(0, bytes.find('\0'));
}

Obj version_text(cl_version version) {
    return make_text(fmt::format("{}.{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                                 CL_VERSION_PATCH(version)));
}

Obj decode(const InfoKey& key, std::string_view bytes) {
    ListBuilder list;
    switch (key.as) {
        case As::number:
            return make_unsigned(number_in(bytes));
        case As::text:
            return make_text_from_utf8(text_in(bytes));
        case As::bytes:
            return byte_array_of(bytes);
        case As::word:
            return make_text(name_in(key.names, number_in(bytes)));
        case As::flags:
            return flags_in(key.names, number_in(bytes));
        case As::version:
            return version_text(static_cast<cl_version>(number_in(bytes)));
        case As::sizes:
            for (const std::size_t size : values_in<std::size_t>(bytes)) {
                list.add(make_unsigned(size));
            }
            break;
        case As::words:
            // Zero ends such a list, or stands for an empty one.
            for (const std::size_t value : values_in<std::size_t>(bytes)) {
                if (value != 0) {
                    list.add(make_text(name_in(key.names, value)));
                }
            }
            break;
        case As::items:
            return info_value(nullptr, split_items(text_in(bytes)));
        case As::versions:
            for (const cl_name_version& entry : values_in<cl_name_version>(bytes)) {
                list.put(text_in({entry.name, sizeof(entry.name)}), version_text(entry.version));
            }
            break;
    }
    return list.list();
}

Obj answer(Tcl_Interp* interp, Object& object, const InfoKey& key, const InfoSource& source) {
    if (key.compute != nullptr) {
        return key.compute(interp, object);
    }
    std::size_t size = 0;
    cl_int status = source.fetch(key.code, 0, nullptr, &size);
    std::string bytes(status == CL_SUCCESS ? size : 0, '\0');
    if (!bytes.empty()) {
        status = source.fetch(key.code, size, bytes.data(), nullptr);
    }
    if (status != CL_SUCCESS) {
        throw driver_error(status, source.call,
                           fmt::format("the driver has no answer for {}", key.name));
    }
    return decode(key, bytes);
}

Obj summary(Tcl_Interp* interp, Object& object, std::span<const InfoKey> keys,
            const InfoSource& source) {
    ListBuilder dict;
    for (const InfoKey& key : keys) {
        try {
            if (key.is_in_summary) {
                dict.put(key.name, answer(interp, object, key, source));
            }
        } catch (const Error& error) {
            // Otherwise the key is newer than the driver, or has no value in the object's state.
            if (is_shortage(error)) {
                throw;
            }
        }
    }
    return dict.list();
}

}  // namespace

cl_int reply(std::string_view answer, std::size_t size, void* value, std::size_t* needed) {
    answer.copy(static_cast<char*>(value), size);
    if (needed != nullptr) {
        *needed = answer.size();
    }
    return CL_SUCCESS;
}

cl_int reply(cl_ulong answer, std::size_t size, void* value, std::size_t* needed) {
    return reply({reinterpret_cast<const char*>(&answer), sizeof(answer)}, size, value, needed);
}

std::vector<std::string> split_items(std::string_view text) {
    std::vector<std::string> items;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(';'), text.size());
        items.emplace_back(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return items;
}

Obj answer_info(Tcl_Interp* interp, Object& object, std::span<const InfoKey> keys,
                const InfoSource& source, OptionalKey key, std::string_view complaint) {
    if (!key) {
        return summary(interp, object, keys, source);
    }
    std::vector<std::string_view> choices;
    for (const InfoKey& candidate : keys) {
        if (candidate.name == *key) {
            return answer(interp, object, candidate, source);
        }
        choices.push_back(candidate.name);
    }
    std::sort(choices.begin(), choices.end());
    throw Error({"VALUE", "CHOICE"}, "{} {}: must be {}", complaint, quote(*key),
                list_choices(choices));
}

}  // namespace pinion::tcl::opencl
