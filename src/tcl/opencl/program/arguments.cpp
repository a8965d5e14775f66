// Setting a kernel's arguments.

#include "tcl/opencl/memory/sampler.hpp"
#include "tcl/opencl/program/kernel.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view set_call = "clSetKernelArg";
constexpr std::string_view unknown_type = "setKernelArg: unknown type";

std::string_view what_it_takes(Parameter::Role role) {
    switch (role) {
        case Parameter::Role::pointer:
            return "a buffer";
        case Parameter::Role::local:
            return "a size of local memory";
        case Parameter::Role::image:
            return "an image";
        case Parameter::Role::sampler:
            return "a sampler";
        default:
            return "a value";
    }
}

/// Whether a value is passed as the type that the script gave, not converted to the declared one.
/// Version 0.7 reached float, unsigned and vector parameters only through the bits of integers.
bool keeps_bits(const ElementType& given, const ElementType& declared) {
    return given.size() == declared.size() &&
           (given.is_loose_int || given.structure || declared.structure ||
            given.lanes != declared.lanes || (given.is_integer() && declared.is_integer()));
}

}  // namespace

bool is_null_word(Tcl_Obj* word) {
    return is_text(word) && text_of(word) == "null";
}

std::string KernelObject::describe(std::size_t index) const {
    const std::optional<Parameter>& parameter = slots[index].parameter;
    return parameter ? fmt::format("argument {} ({} {}) of {}", index, parameter->type_name,
                                   parameter->name, name)
                     : fmt::format("argument {} of {}", index, name);
}

void KernelObject::require_role(std::size_t index, Role role, std::string_view given) const {
    if (slots[index].parameter && slots[index].role != role) {
        throw driver_error(CL_INVALID_ARG_VALUE, set_call,
                           fmt::format("{} takes {}, not {}", describe(index),
                                       what_it_takes(slots[index].role), given));
    }
}

std::optional<ElementType> KernelObject::find_type(Tcl_Interp* interp, std::size_t index) const {
    const Slot& slot = slots[index];
    if (slot.builtin_type || !slot.parameter) {
        return slot.builtin_type;
    }
    return find_declared_type(interp, slot.parameter->element_name());
}

ElementType KernelObject::declared_type(Tcl_Interp* interp, std::size_t index) const {
    if (std::optional<ElementType> type = find_type(interp, index)) {
        return std::move(*type);
    }
    throw Error({"VALUE", "TYPE"},
                "the type of {} is not known: name one in setKernelArg, or describe it with "
                "opencl::defineAlias or opencl::defineStruct",
                describe(index));
}

void KernelObject::set_raw(std::size_t index, std::size_t size, const void* value) {
    const cl_int status = clSetKernelArg(get(), static_cast<cl_uint>(index), size, value);
    if (status != CL_SUCCESS) {
        throw driver_error(status, set_call, "the driver refused " + describe(index));
    }
    slots[index].clear();
    slots[index].is_set = true;
}

void KernelObject::set_value(std::size_t index, const ElementType& type, Tcl_Obj* value) {
    // A launch in a loop must not allocate.
    alignas(cl_double) std::array<std::byte, sizeof(cl_float4)> small{};
    std::vector<std::byte> large(type.size() > small.size() ? type.size() : 0);
    std::byte* bytes = large.empty() ? small.data() : large.data();
    try {
        pack(value, type, bytes);
    } catch (const Error& error) {
        throw Error::with_code(error.code(),
                               fmt::format("{}, for {}", error.what(), describe(index)));
    }
    set_raw(index, type.size(), bytes);
}

void KernelObject::set_typed(Tcl_Interp* interp, std::size_t index, std::string_view word,
                             Tcl_Obj* value) {
    const ElementType given = type_of_word(interp, word, unknown_type);
    require_role(index, Role::value, "a number");
    const std::optional<ElementType> declared = find_type(interp, index);
    const ElementType& passed = !declared || keeps_bits(given, *declared) ? given : *declared;
    // A script may define any other type anew.
    if (Slot& slot = slots[index]; slot.builtin_type && find_builtin_type(word)) {
        slot.last_word = word;
        slot.last_type = passed;
    }
    set_value(index, passed, value);
}

void KernelObject::set_bytes(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    require_role(index, Role::value, "bytes");
    const std::optional<ElementType> declared = find_type(interp, index);
    const std::span<const std::byte> bytes = bytes_of(value);
    if (bytes.empty() || (declared && bytes.size() != declared->size())) {
        throw driver_error(CL_INVALID_ARG_SIZE, set_call,
                           fmt::format("{} bytes do not fit {}", bytes.size(), describe(index)));
    }
    set_raw(index, bytes.size(), bytes.data());
}

void KernelObject::set_memory(std::size_t index, MemoryObject& memory) {
    context()->require_same(*memory.context, memory, set_call);
    const Ref<MemoryObject> held(&memory);
    cl_mem object = memory.get();
    if (object != nullptr) {
        set_raw(index, sizeof(cl_mem), &object);
    } else {
        check(PINION_NEWER(clSetKernelArgSVMPointer)(get(), static_cast<cl_uint>(index),
                                                     static_cast<Buffer&>(memory).svm),
              "clSetKernelArgSVMPointer");
        slots[index].clear();
        slots[index].is_set = true;
    }
    slots[index].memory = held;
    slots[index].is_svm = object == nullptr;
    slots[index].has_borrowed = memory.is_borrowed();
}

void KernelObject::set_null(std::size_t index) {
    cl_mem none = nullptr;
    set_raw(index, sizeof(cl_mem), &none);
    slots[index].is_null = true;
}

void KernelObject::set_buffer(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    if (is_null_word(value)) {
        require_role(index, Role::pointer, "null");
        set_null(index);
        return;
    }
    const Ref<Buffer> buffer = object_of<Buffer>(interp, value);
    require_role(index, Role::pointer, "a buffer");
    set_memory(index, *buffer);
}

void KernelObject::set_array(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    require_role(index, Role::pointer, "an array");
    const std::optional<Parameter>& parameter = slots[index].parameter;
    if (parameter && !parameter->is_read_only()) {
        throw driver_error(CL_INVALID_ARG_VALUE, set_call,
                           describe(index) + " is not const, so it takes a buffer, not a value");
    }
    Buffer::Layout layout{declared_type(interp, index), 0, CL_MEM_READ_ONLY};
    Array encoded = encode(value, layout.type, Form::array, describe(index));
    if (encoded.size() == 0) {
        // There is no empty buffer, and a null pointer would make a stray read fatal.
        encoded = receptacle(layout.type, {1}, Form::bytes);
        std::memset(encoded.writable_host_bytes(), 0, encoded.bytes());
    }
    layout.length = encoded.bytes() / layout.type.size();
    set_memory(index, *Buffer::holding(context(), layout, encoded));
}

void KernelObject::set_image(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    const Ref<Image> image = object_of<Image>(interp, value);
    require_role(index, Role::image, "an image");
    if (const std::optional<Parameter>& parameter = slots[index].parameter) {
        const std::string type = name_in(image_types, image->type);
        std::string declared = parameter->type_name;
        if (const std::size_t depth = declared.find("_depth"); depth != std::string::npos) {
            declared.erase(depth, std::string_view("_depth").size());
        }
        if (declared.starts_with("image") && declared.ends_with("_t") && declared != type + "_t") {
            throw driver_error(CL_INVALID_ARG_VALUE, set_call,
                               fmt::format("{} does not take an {}", describe(index), type));
        }
        if ((image->flags == CL_MEM_READ_ONLY &&
             parameter->access != CL_KERNEL_ARG_ACCESS_READ_ONLY) ||
            (image->flags == CL_MEM_WRITE_ONLY &&
             parameter->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY)) {
            throw driver_error(CL_INVALID_ARG_VALUE, set_call,
                               fmt::format("{} does not take a {} image", describe(index),
                                           name_in(memory_flags, image->flags)));
        }
    }
    set_memory(index, *image);
}

void KernelObject::set_sampler(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    const Ref<Sampler> sampler = object_of<Sampler>(interp, value);
    require_role(index, Role::sampler, "a sampler");
    if (slots[index].parameter && slots[index].parameter->type_name == sampler_alias) {
        throw driver_error(CL_INVALID_ARG_VALUE, set_call,
                           describe(index) + " must be declared as sampler_t itself");
    }
    context()->require_same(*sampler->context, *sampler, set_call);
    cl_sampler object = sampler->sampler.get();
    set_raw(index, sizeof(cl_sampler), &object);
    slots[index].sampler = Ref<Object>(sampler.get());
}

void KernelObject::set_local(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    require_role(index, Role::local, "local memory");
    const Words items = items_of(value);
    const bool has_type = items.size() == 2;
    const ElementType type = has_type ? type_of_word(interp, text_of(items[1]), unknown_type)
                                      : declared_type(interp, index);
    const std::size_t bytes = total_bytes(count_of(has_type ? items[0] : value), type.size());
    const DeviceInfo& device = program->targets.front()->info;
    if (bytes == 0 || bytes > device.local_memory) {
        throw driver_error(CL_INVALID_ARG_SIZE, set_call,
                           fmt::format("{} may have from 1 to {} bytes on {}, not {}",
                                       describe(index), device.local_memory, device.name, bytes));
    }
    set_raw(index, bytes, nullptr);
    slots[index].local_bytes = bytes;
}

void KernelObject::set_argument(Tcl_Interp* interp, std::size_t index, std::string_view type,
                                Tcl_Obj* value) {
    if (const Slot& slot = slots[index]; !type.empty() && type == slot.last_word) {
        set_value(index, slot.last_type, value);
        return;
    }
    using Setter = void (KernelObject::*)(Tcl_Interp*, std::size_t, Tcl_Obj*);
    static constexpr std::pair<std::string_view, Setter> setters[] = {
        {"buffer", &KernelObject::set_buffer},   {"image", &KernelObject::set_image},
        {"sampler", &KernelObject::set_sampler}, {"local", &KernelObject::set_local},
        {"array", &KernelObject::set_array},     {"bytes", &KernelObject::set_bytes},
        {"auto", &KernelObject::set_declared},
    };
    for (const auto& [word, setter] : setters) {
        if (type == word) {
            (this->*setter)(interp, index, value);
            return;
        }
    }
    set_typed(interp, index, type, value);
}

void KernelObject::set_declared(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value) {
    const std::optional<Parameter>& parameter = slots[index].parameter;
    if (!parameter) {
        throw driver_error(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, set_call,
                           fmt::format("the binary does not say what {} is: name its type in "
                                       "setKernelArg",
                                       describe(index)));
    }
    switch (slots[index].role) {
        case Role::value:
            return set_value(index, declared_type(interp, index), value);
        case Role::local:
            return set_local(interp, index, value);
        case Role::image:
            return set_image(interp, index, value);
        case Role::sampler:
            return set_sampler(interp, index, value);
        case Role::pointer:
            break;
    }
    const bool is_handle = Object::find(interp, value) != nullptr || is_null_word(value) ||
                           (is_text(value) && text_of(value).starts_with("cl-"));
    return is_handle ? set_buffer(interp, index, value) : set_array(interp, index, value);
}

void KernelObject::prepare_memory(std::size_t index, Submission& submission) {
    Slot& slot = slots[index];
    MemoryObject& memory = *slot.memory;
    const Access declared =
        slot.parameter && slot.parameter->is_read_only() ? Access::read : Access::update;
    // No kernel may write to memory that was made with `r`, however it is declared.
    const bool is_protected = (memory.flags & CL_MEM_READ_ONLY) != 0;
    memory.require_unmapped(is_protected ? Access::read : declared, submission.call());
    if (slot.is_svm) {
        submission.hold(memory);
        return;
    }
    cl_mem now = memory.use_while_mapped(submission, declared);
    if (slot.has_borrowed) {
        check(clSetKernelArg(get(), static_cast<cl_uint>(index), sizeof(cl_mem), &now), set_call);
        slot.has_borrowed = memory.is_borrowed();
    }
}

std::size_t KernelObject::prepare(Submission& submission) {
    std::size_t local_bytes = own_local_bytes;
    for (std::size_t index = 0; index < slots.size(); ++index) {
        Slot& slot = slots[index];
        if (!slot.is_set) {
            throw driver_error(CL_INVALID_KERNEL_ARGS, submission.call(),
                               describe(index) + " is not set");
        }
        local_bytes += slot.local_bytes;
        if (slot.sampler) {
            submission.hold(*slot.sampler);
        } else if (slot.memory) {
            prepare_memory(index, submission);
        }
    }
    for (const Ref<Buffer>& buffer : indirect_svm) {
        // Nothing tells whether the kernel writes to these.
        buffer->require_unmapped(Access::read, submission.call());
        submission.hold(*buffer);
    }
    return local_bytes;
}

}  // namespace pinion::tcl::opencl
