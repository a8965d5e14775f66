#include <cstdlib>

#include "array/core/placement.hpp"
#include "base/system_libc.hpp"
#include "runtime/device_memory.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view create_buffer_call = "clCreateBuffer";
constexpr std::string_view wrong_buffer_type = "clCreateBuffer: wrong type";

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

cl_mem_flags host_flags_of(const Options& options) {
    static constexpr Named placements[] = {
        {"use", CL_MEM_USE_HOST_PTR}, {"alloc", CL_MEM_ALLOC_HOST_PTR}, {"none", 0}};
    static constexpr Named accesses[] = {{"r", CL_MEM_HOST_READ_ONLY},
                                         {"w", CL_MEM_HOST_WRITE_ONLY},
                                         {"rw", 0},
                                         {"none", CL_MEM_HOST_NO_ACCESS}};
    return choose(options.get<std::string_view>("-hostptr").value_or("none"), placements,
                  "Wrong cl_mem_flags") |
           choose(options.get<std::string_view>("-hostaccess").value_or("rw"), accesses,
                  "Wrong cl_mem_flags");
}

std::size_t checked_bytes(const Context& context, const Buffer::Layout& layout,
                          std::string_view call) {
    if (layout.length == 0) {
        throw driver_error(CL_INVALID_BUFFER_SIZE, call, "a buffer needs at least 1 element");
    }
    for (const Ref<DeviceObject>& device : context.devices) {
        if (layout.length > device->info.max_allocation / layout.type.size()) {
            throw driver_error(
                CL_INVALID_BUFFER_SIZE, call,
                fmt::format("{} elements of {} bytes exceed the {} bytes that {} allows",
                            layout.length, layout.type.size(), device->info.max_allocation,
                            device->info.name));
        }
    }
    return layout.length * layout.type.size();
}

// Tcl's values do not change, so a buffer that uses host memory gets a block of its own. Only the
// driver knows when it is done with the block, and it says so on any thread.
Handle<cl_mem> allocate_on_host(const Context& context, cl_mem_flags flags, std::size_t bytes,
                                const void* contents) {
    constexpr std::size_t page = 4096;
    std::unique_ptr<void, decltype(&free_aligned)> block(allocate_aligned(page, bytes),
                                                         free_aligned);
    if (!block) {
        throw std::bad_alloc();
    }
    if (contents != nullptr) {
        std::memcpy(block.get(), contents, bytes);
    }
    Handle<cl_mem> memory =
        create(create_buffer_call, clCreateBuffer, context.get(), flags, bytes, block.get());
    const auto release = [](cl_mem /*memory*/, void* unused) { free_aligned(unused); };
    check(clSetMemObjectDestructorCallback(memory.get(), release, block.get()),
          "clSetMemObjectDestructorCallback");
    std::ignore = block.release();
    return memory;
}

Handle<cl_mem> allocate(const Context& context, const Buffer::Layout& layout,
                        const void* contents = nullptr) {
    const std::size_t bytes = checked_bytes(context, layout, create_buffer_call);
    release_oldest();
    if ((layout.flags & CL_MEM_USE_HOST_PTR) != 0) {
        return allocate_on_host(context, layout.flags, bytes, contents);
    }
    const cl_mem_flags copies = contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0;
    Handle<cl_mem> memory;
    const cl_int status = retry_with_empty_pools([&] {
        cl_int answer = CL_SUCCESS;
        memory = Handle<cl_mem>(clCreateBuffer(context.get(), layout.flags | copies, bytes,
                                               const_cast<void*>(contents), &answer));
        return answer;
    });
    if (status != CL_SUCCESS) {
        throw driver_error(status, create_buffer_call,
                           fmt::format("{} bytes are not to be had", bytes));
    }
    return memory;
}

Obj create_buffer(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags,
                  std::string_view type, std::size_t length, const Options& options) {
    const cl_mem_flags all_flags = kernel_access_of(flags) | host_flags_of(options);
    const Buffer::Layout layout{type_of_word(interp, type, wrong_buffer_type), length, all_flags};
    return new_handle<Buffer>(interp, context, layout, allocate(*context, layout));
}

// Four of the words that `pinion::dtype` gives are OpenCL's names for vectors.
void refuse_namesake(Tcl_Obj* data, std::string_view word, const ElementType& type) {
    const Array* array = find_array(data);
    if (array != nullptr && type.lanes > 1 && word == name_of(array->type()) &&
        array->shape().back() != type.lanes) {
        throw Error({"VALUE", "TYPE"},
                    "{}: {} is a vector of {} {} here; this array's elements are {}",
                    wrong_buffer_type, word, type.lanes, opencl_name(type.scalar),
                    opencl_name(array->type()));
    }
}

Obj create_buffer_from_array(Tcl_Interp* interp, const Ref<Context>& context,
                             std::string_view flags, Tcl_Obj* data, const Options& options) {
    Buffer::Layout layout{.flags = kernel_access_of(flags) | host_flags_of(options)};
    const Form form = form_of(options.find("-as"), Form::array);
    // Lists are converted once, though both their type and their elements are needed.
    Obj value = data;
    if (const auto type = options.get<std::string_view>("-type")) {
        layout.type = type_of_word(interp, *type, wrong_buffer_type);
        refuse_namesake(data, *type, layout.type);
    } else if (form == Form::array) {
        const Array array = array_of(data);
        layout.type = ElementType::of(array.type());
        value = make_array(array);
    }
    const Array encoded = encode(value.get(), layout.type, form, create_buffer_call);
    layout.length = encoded.bytes() / layout.type.size();
    return Buffer::holding(context, layout, encoded)->handle(interp);
}

Obj create_sub_buffer(Tcl_Interp* interp, const Ref<Buffer>& whole, std::string_view flags,
                      Tcl_Obj* offset, std::size_t length) {
    constexpr std::string_view call = "clCreateSubBuffer";
    const Buffer::Layout layout{whole->type, length, kernel_access_of(flags)};
    const std::size_t origin =
        whole->origin + Interval::within(whole->length, offset, length).offset;
    // OpenCL makes no part of a part.
    Buffer& root = whole->root();

    const cl_buffer_region region{origin * layout.type.size(),
                                  checked_bytes(*root.context, layout, call)};
    for (const Ref<DeviceObject>& device : root.context->devices) {
        const std::size_t alignment = device->value<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
        if (region.origin % alignment != 0) {
            throw driver_error(CL_MISALIGNED_SUB_BUFFER_OFFSET, call,
                               fmt::format("it starts at byte {}, and {} needs a multiple of {}",
                                           region.origin, device->info.name, alignment));
        }
    }
    const auto part =
        make_ref<Buffer>(root.context, layout,
                         create(call, clCreateSubBuffer, root.own(call), layout.flags,
                                cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region));
    part->parent = Ref<MemoryObject>(&root);
    part->origin = origin;
    part->flags |= root.flags & ~kernel_access;
    return part->handle(interp);
}

Obj create_svm_buffer(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags,
                      std::string_view type, std::size_t length) {
    constexpr std::string_view call = "clSVMAlloc";
    for (const Ref<DeviceObject>& device : context->devices) {
        cl_device_svm_capabilities offered = 0;
        if (device->info.has_version(2, 0)) {
            offered = device->value<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
        }
        require_feature((offered & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0, "shared virtual memory",
                        device->info);
    }
    const Buffer::Layout layout{type_of_word(interp, type, wrong_buffer_type), length,
                                kernel_access_of(flags)};
    const std::size_t bytes = checked_bytes(*context, layout, call);
    const auto buffer = make_ref<Buffer>(context, layout);
    buffer->svm =
        static_cast<std::byte*>(PINION_NEWER(clSVMAlloc)(context->get(), layout.flags, bytes, 0));
    if (!buffer->is_svm()) {
        throw driver_error(CL_MEM_OBJECT_ALLOCATION_FAILURE, call,
                           fmt::format("{} bytes are not to be had", bytes));
    }
    return buffer->handle(interp);
}

std::string_view object_type(const Buffer& /*buffer*/) {
    return "buffer";
}

std::string element_type_of(const Buffer& buffer) {
    return buffer.type.name();
}

std::size_t byte_offset(const Buffer& buffer) {
    return buffer.origin * buffer.type.size();
}

std::uintptr_t svm_address(const Buffer& buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer.svm);
}

constexpr InfoKey buffer_keys[] = {
    known<Buffer, object_type>("type"),
    known<Buffer, &Buffer::context>("context"),
    known<Buffer, flags_of>("flags"),
    known<Buffer, element_type_of>("element_type"),
    known<Buffer, &Buffer::length>("length"),
    known<Buffer, &Buffer::bytes>("size"),
    known<Buffer, &Buffer::parent>("associated_memobject"),
    known<Buffer, byte_offset>("offset"),
    known<Buffer, &Buffer::is_borrowed>("borrowed"),
    known<Buffer, &Buffer::is_svm>("uses_svm_pointer"),
    known<Buffer, svm_address>("svm_address"),
    {"map_count", CL_MEM_MAP_COUNT},
    {"reference_count", CL_MEM_REFERENCE_COUNT},
};

Obj buffer_info(Tcl_Interp* interp, Buffer& buffer, OptionalKey key) {
    return answer_info(interp, buffer, buffer_keys,
                       {"clGetMemObjectInfo", clGetMemObjectInfo, buffer.get()}, key);
}

Table buffer_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<buffer_info>("info", "?key?"),
        close_method,
    };
    return methods;
}

constexpr Subcommand buffer_command_rows[] = {
    subcommand<create_buffer>("createBuffer",
                              "context flags type length ?-hostptr how? ?-hostaccess flags?"),
    subcommand<create_buffer_from_array>(
        "createBufferFromArray",
        "context flags data ?-type type? ?-as form? ?-hostptr how? ?-hostaccess flags?"),
    subcommand<create_sub_buffer>("createSubBuffer", "buffer flags offset length"),
    subcommand<create_svm_buffer>("createSVMBuffer", "context flags type length"),
};

}  // namespace

const Table buffer_commands = buffer_command_rows;
const HandleKind Buffer::handle_kind{"cl-buffer", "buffer", buffer_methods};

cl_mem MemoryObject::use_while_mapped(Submission& submission, Access /*access*/) {
    submission.queue().context->require_same(*context, *this, submission.call());
    return get();
}

// clSVMFree does not wait, so each command that uses the memory holds its buffer.
Buffer::~Buffer() {
    if (is_svm() && !in_forked_child()) {
        PINION_NEWER(clSVMFree)(context->get(), svm);
    }
}

Ref<Buffer> Buffer::holding(const Ref<Context>& context, const Layout& layout,
                            const Array& encoded) {
    if (!context->array_device || (layout.flags & ~kernel_access) != 0) {
        const Array on_host = dense_on_host(encoded);
        return make_ref<Buffer>(context, layout, allocate(*context, layout, on_host.host_bytes()));
    }
    checked_bytes(*context, layout, create_buffer_call);
    auto buffer = make_ref<Buffer>(context, layout);
    buffer->borrowed_ = dense_on_device(encoded, *context->array_device);
    return buffer;
}

// An array may have moved since it was borrowed, so its memory is asked for each time.
cl_mem Buffer::get() const {
    return borrowed_ ? borrowed_->buffer(*context->array_device) : memory_.get();
}

cl_mem Buffer::use_while_mapped(Submission& submission, Access access) {
    submission.queue().context->require_same(*context, *this, submission.call());
    return borrowed_ && access == Access::read ? submission.source_buffer(*borrowed_)
                                               : own(submission.call());
}

std::byte* Buffer::use_svm(Submission& submission, Access access, std::size_t offset) {
    require_unmapped(access, submission.call());
    return use_svm_while_mapped(submission, offset);
}

std::byte* Buffer::use_svm_while_mapped(Submission& submission, std::size_t offset) {
    submission.queue().context->require_same(*context, *this, submission.call());
    if (!is_svm()) {
        throw driver_error(CL_INVALID_MEM_OBJECT, submission.call(),
                           "shared virtual memory does not mix with other buffers here");
    }
    submission.hold(*this);
    return svm + offset * type.size();
}

cl_mem Buffer::own(std::string_view call) {
    if (is_svm()) {
        throw driver_error(CL_INVALID_MEM_OBJECT, call, "it does not take shared virtual memory");
    }
    if (borrowed_) {
        Handle<cl_mem> copy = allocate(*context, {type, length, flags});
        context->array_device->copy(get(), 0, copy.get(), 0, bytes());
        context->array_device->finish();
        memory_ = std::move(copy);
        borrowed_.reset();
    }
    return memory_.get();
}

void require_same_type(const Buffer& source, const Buffer& target, std::string_view call) {
    if (source.type.name() != target.type.name() || source.type.size() != target.type.size()) {
        throw Error({"VALUE", "TYPE"}, "{}: wrong type: cannot copy from {} to {}", call,
                    source.type.name(), target.type.name());
    }
}

cl_mem_flags kernel_access_of(std::string_view word) {
    static constexpr Named accesses[] = {
        {"r", CL_MEM_READ_ONLY}, {"w", CL_MEM_WRITE_ONLY}, {"rw", CL_MEM_READ_WRITE}};
    return choose(word, accesses, "Wrong cl_mem_flags");
}

Ref<MemoryObject> memory_of(Tcl_Interp* interp, Tcl_Obj* word) {
    auto* memory = dynamic_cast<MemoryObject*>(Object::find(interp, word));
    return Ref<MemoryObject>(memory != nullptr ? memory : object_of<Buffer>(interp, word).get());
}

}  // namespace pinion::tcl::opencl
