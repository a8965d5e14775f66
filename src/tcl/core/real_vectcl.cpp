#include "tcl/core/real_vectcl.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "array/core/placement.hpp"
#include "base/error.hpp"
#include "base/system_libraries.hpp"

namespace pinion::tcl {
namespace {

constexpr const char* type_name = "NumArray";

// The two records that a value's internal form points to.
struct BufferRecord {
    std::int32_t holders;
    std::byte* data;
};

struct InfoRecord {
    std::int32_t type_code;
    std::int32_t rank;
    std::size_t buffer_bytes;
    std::int64_t offset_bytes;
    std::int32_t is_dense;
    const std::int64_t* extents;
    const std::int64_t* stride_bytes;
};

// By type code. VecTcl's `bool` is 4 bytes wide, and its plain `int` comes before the sized ones.
constexpr std::array stored_types{
    DType::int32,   DType::int64,   DType::int8,      DType::uint8,     DType::int16,
    DType::uint16,  DType::int32,   DType::uint32,    DType::int64,     DType::uint64,
    DType::float32, DType::float64, DType::complex64, DType::complex128};
constexpr std::int32_t bool_code = 0;

struct Library {
    InfoRecord* (*make_info)(std::int32_t rank, const std::int64_t* extents, std::int32_t code);
    BufferRecord* (*make_buffer)(std::size_t bytes);
    void (*attach)(Tcl_Obj* object, BufferRecord* buffer, InfoRecord* info);
};

template <class Function>
bool find_function(Function& function, const char* name) {
    // VecTcl loads itself with -global.
    function = reinterpret_cast<Function>(find_global_symbol(name));
    return function != nullptr;
}

// The records are private to VecTcl, and have changed between versions. Its library's name is the
// one sign of the version that needs no interpreter.
std::optional<Library> open_library(const Tcl_ObjType* type) {
    Library library{};
    if (sizeof(void*) == sizeof(std::int64_t) &&
        library_holding(type).find("vectcl0.3.") != std::string::npos &&
        find_function(library.make_info, "CreateNumArrayInfo") &&
        find_function(library.make_buffer, "NumArrayNewSharedBuffer") &&
        find_function(library.attach, "NumArraySetInternalRep")) {
        return library;
    }
    return std::nullopt;
}

/// Null while VecTcl is not loaded, which it may be at any time.
const Library* find_library() {
    const Tcl_ObjType* const type = Tcl_GetObjType(type_name);
    if (type == nullptr) {
        return nullptr;
    }
    static const std::optional<Library> library = open_library(type);
    return library ? &*library : nullptr;
}

const InfoRecord& info_of(const Tcl_Obj* object) {
    return *static_cast<const InfoRecord*>(object->internalRep.twoPtrValue.ptr2);
}

/// Copies the part that spans the axes from `axis` on, and gives the end of what it wrote.
std::byte* gather(const InfoRecord& info, std::int32_t axis, const std::byte* from, std::byte* to) {
    const std::size_t size = size_of(stored_types[info.type_code]);
    const std::int64_t extent = info.extents[axis];
    const std::int64_t stride = info.stride_bytes[axis];
    const bool is_last = axis + 1 == info.rank;
    if (is_last && stride == static_cast<std::int64_t>(size)) {
        return std::copy_n(from, extent * stride, to);
    }
    for (std::int64_t i = 0; i < extent; ++i) {
        to = is_last ? std::copy_n(from + i * stride, size, to)
                     : gather(info, axis + 1, from + i * stride, to);
    }
    return to;
}

// VecTcl crashes when `malloc` fails it.
void check_memory(std::size_t bytes) {
    void* volatile trial = std::malloc(sizeof(BufferRecord) + bytes);
    if (trial == nullptr) {
        throw Error({"MEMORY"}, "out of memory on the host for a VecTcl array of {} bytes", bytes);
    }
    std::free(trial);
}

}  // namespace

bool is_vectcl_array(const Tcl_Obj* object) {
    const Tcl_ObjType* const type = object->typePtr;
    // This sees every item of a list, so it looks at one letter first.
    return type != nullptr && type->name[0] == type_name[0] &&
           std::strcmp(type->name, type_name) == 0 && find_library() != nullptr;
}

Array copy_from_vectcl(const Tcl_Obj* object) {
    const auto& buffer = *static_cast<const BufferRecord*>(object->internalRep.twoPtrValue.ptr1);
    const InfoRecord& info = info_of(object);
    Shape shape;
    for (std::int32_t axis = 0; axis < info.rank; ++axis) {
        shape.push_back(info.extents[axis]);
    }
    Array stored(stored_types.at(info.type_code), shape);
    gather(info, 0, buffer.data + info.offset_bytes, stored.writable_host_bytes());
    if (info.type_code != bool_code) {
        return stored;
    }
    Array truths(DType::boolean, shape);
    std::copy_n(stored.host_data<std::int32_t>(), stored.size(), truths.writable_host_data<bool>());
    return truths;
}

std::optional<Scalar> vectcl_number(const Tcl_Obj* object) {
    const InfoRecord& info = info_of(object);
    if (info.rank != 1 || info.extents[0] != 1 || !is_widest(stored_types.at(info.type_code))) {
        return std::nullopt;
    }
    return copy_from_vectcl(object).item();
}

Obj copy_to_vectcl(const Array& array) {
    const Library* const library = find_library();
    if (library == nullptr || !is_widest(array.type()) || array.size() == 0) {
        return {};
    }
    const auto code =
        std::find(stored_types.begin(), stored_types.end(), array.type()) - stored_types.begin();
    check_memory(array.bytes());
    BufferRecord* const buffer = library->make_buffer(array.bytes());
    Obj object = Tcl_NewObj();
    library->attach(object.get(), buffer,
                    library->make_info(static_cast<std::int32_t>(array.rank()),
                                       array.shape().begin(), static_cast<std::int32_t>(code)));
    copy_to_memory(array, buffer->data);
    return object;
}

}  // namespace pinion::tcl
