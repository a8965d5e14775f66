// The methods of a queue that move a buffer's elements. Offsets and sizes count elements.

#include <bit>

#include "array/placement.hpp"
#include "tcl/opencl/contents.hpp"
#include "tcl/opencl/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t largest_pattern = 128;

// NVIDIA's driver does the arithmetic of a fill in 32 bits.
constexpr std::size_t fill_reach = std::size_t{1} << 31;
constexpr std::size_t fill_piece = std::size_t{1} << 24;

/// A part of a buffer, in bytes.
struct ByteRange {
    ByteRange(const Buffer& buffer, Interval part)
        : offset(part.offset * buffer.type.size()), size(part.length * buffer.type.size()) {}

    std::size_t offset;
    std::size_t size;
};

Interval part_of(const Buffer& buffer, const Options& options) {
    return Interval::within(buffer.length, options.find("-offset"), options.find("-length"));
}

void write_part(Submission& submission, Buffer& buffer, Interval part, const Array& encoded) {
    const ByteRange range(buffer, part);
    if (range.size == 0) {
        submission.enqueue_nothing();
        return;
    }
    const Device* array_device = submission.queue().context->array_device.get();
    if (buffer.is_svm()) {
        submission.enqueue(PINION_NEWER(clEnqueueSVMMemcpy), submission.blocks(),
                           buffer.use_svm(submission, part.offset),
                           submission.source_bytes(dense_on_host(encoded)), range.size);
    } else if (array_device != nullptr && encoded.storage().device() == array_device) {
        const std::size_t start =
            static_cast<std::size_t>(encoded.offset()) * size_of(encoded.type());
        submission.wait_afterwards();
        submission.enqueue(clEnqueueCopyBuffer, submission.source_buffer(encoded),
                           buffer.use(submission, Access::update), start, range.offset, range.size);
    } else {
        submission.enqueue(clEnqueueWriteBuffer, buffer.use(submission, Access::update),
                           submission.blocks(), range.offset, range.size,
                           submission.source_bytes(dense_on_host(encoded)));
    }
}

Obj write_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer, Tcl_Obj* data,
                 const Options& options) {
    Submission submission(interp, queue, "clEnqueueWriteBuffer", options,
                          Submission::Kind::blocking);
    const Array encoded =
        encode(data, buffer->type, form_of(options.find("-as"), Form::array), submission.call());
    Tcl_Obj* offset = options.find("-offset");
    if (offset == nullptr) {
        require_length(encoded, buffer->type, buffer->length, submission.call());
    }
    const std::size_t length = encoded.bytes() / buffer->type.size();
    write_part(submission, *buffer, Interval::within(buffer->length, offset, length), encoded);
    return submission.result();
}

void read_to_device(Submission& submission, Buffer& buffer, ByteRange range, const Array& target) {
    Device* device = submission.queue().context->array_device.get();
    if (device == nullptr) {
        throw driver_error(CL_INVALID_CONTEXT, submission.call(),
                           "a resident array needs a buffer of pinion::context");
    }
    submission.precede_arrays();
    submission.enqueue(clEnqueueCopyBuffer, buffer.use(submission, Access::read),
                       target.writable_buffer(*device), range.offset, std::size_t{0}, range.size);
}

Obj read_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer,
                const Options& options) {
    const Form form = form_of(options.find("-as"), Form::array, true);
    Submission submission(
        interp, queue, "clEnqueueReadBuffer", options,
        form == Form::resident ? Submission::Kind::queued : Submission::Kind::blocking);
    const Interval part = part_of(*buffer, options);
    const ByteRange range(*buffer, part);
    const Array target = receptacle(buffer->type, {static_cast<std::int64_t>(part.length)}, form);
    if (range.size == 0) {
        submission.target_bytes(target);
        submission.enqueue_nothing();
    } else if (form == Form::resident) {
        read_to_device(submission, *buffer, range, target);
    } else if (buffer->is_svm()) {
        submission.enqueue(PINION_NEWER(clEnqueueSVMMemcpy), submission.blocks(),
                           submission.target_bytes(target),
                           buffer->use_svm(submission, part.offset), range.size);
    } else {
        submission.enqueue(clEnqueueReadBuffer, buffer->use(submission, Access::read),
                           submission.blocks(), range.offset, range.size,
                           submission.target_bytes(target));
    }
    return submission.result(decoding(target, buffer->type, form));
}

void require_same_type(const Buffer& source, const Buffer& target, std::string_view call) {
    if (source.type.name() != target.type.name() || source.type.size() != target.type.size()) {
        throw Error({"VALUE", "TYPE"}, "{}: wrong type: cannot copy from {} to {}", call,
                    source.type.name(), target.type.name());
    }
}

/// Drivers check this for one buffer, but not always for its parts or for shared virtual memory.
void require_apart(Buffer& source, Interval from, Buffer& target, Interval to,
                   std::string_view call) {
    const std::size_t first = source.origin + from.offset;
    const std::size_t second = target.origin + to.offset;
    if (&source.root() == &target.root() && first < second + to.length &&
        second < first + from.length) {
        throw driver_error(CL_MEM_COPY_OVERLAP, call, "the source and the target overlap");
    }
}

Obj copy_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& source,
                const Ref<Buffer>& target, const Options& options) {
    Submission submission(interp, queue, "clEnqueueCopyBuffer", options);
    require_same_type(*source, *target, submission.call());
    const Interval from = submission.checking([&] {
        return Interval::within(source->length, options.find("-from"), options.find("-length"));
    });
    const Interval to = submission.checking(
        [&] { return Interval::within(target->length, options.find("-to"), from.length); });
    require_apart(*source, from, *target, to, submission.call());

    const ByteRange range(*source, from);
    if (range.size == 0) {
        submission.enqueue_nothing();
    } else if (source->is_svm() || target->is_svm()) {
        submission.enqueue(PINION_NEWER(clEnqueueSVMMemcpy), cl_bool{CL_FALSE},
                           target->use_svm(submission, to.offset),
                           source->use_svm(submission, from.offset), range.size);
    } else {
        cl_mem written = target->use(submission, Access::update);
        submission.enqueue(clEnqueueCopyBuffer, source->use(submission, Access::read), written,
                           range.offset, ByteRange(*target, to).offset, range.size);
    }
    return submission.result();
}

Array repeated(const std::vector<std::byte>& pattern, std::size_t count) {
    Array copies(DType::uint8, {static_cast<std::int64_t>(count * pattern.size())});
    std::byte* next = copies.writable_host_bytes();
    for (std::size_t i = 0; i < count; ++i) {
        next = std::copy(pattern.begin(), pattern.end(), next);
    }
    return copies;
}

/// Stands in for clEnqueueFillBuffer, by copying a filled piece as often as it takes.
cl_int fill_by_copying(cl_command_queue queue, cl_mem buffer, const void* pattern,
                       std::size_t pattern_size, std::size_t offset, std::size_t size,
                       cl_uint wait_count, const cl_event* waits, cl_event* event) {
    constexpr std::string_view call = "clEnqueueFillBuffer";
    const std::size_t piece_size = std::min(size, fill_piece);
    const auto piece =
        create(call, clCreateBuffer,
               query<cl_context>("clGetMemObjectInfo", clGetMemObjectInfo, buffer, CL_MEM_CONTEXT),
               cl_mem_flags{CL_MEM_READ_WRITE}, piece_size, nullptr);
    // Each step waits for the last, because the queue may be out of order.
    Handle<cl_event> step;
    check(clEnqueueFillBuffer(queue, piece.get(), pattern, pattern_size, 0, piece_size, wait_count,
                              waits, step.receive()),
          call);
    cl_event last = step.get();
    for (std::size_t done = 0; done < size; done += piece_size) {
        const Handle<cl_event> earlier = std::exchange(step, {});
        check(clEnqueueCopyBuffer(queue, piece.get(), buffer, 0, offset + done,
                                  std::min(piece_size, size - done), 1, &last, step.receive()),
              call);
        last = step.get();
        hold_until(earlier, {});
    }
    hold_until(step, {});
    return clEnqueueMarkerWithWaitList(queue, 1, &last, event);
}

Obj fill_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer, Tcl_Obj* value,
                const Options& options) {
    Submission submission(interp, queue, "clEnqueueFillBuffer", options);
    const Interval part = part_of(*buffer, options);
    const ByteRange range(*buffer, part);
    const std::vector<std::byte> pattern = packed(value, buffer->type);

    // OpenCL fills only with patterns of the sizes that its own types have.
    const bool is_pattern =
        std::has_single_bit(pattern.size()) && pattern.size() <= largest_pattern;
    const bool is_far = (buffer->origin + part.offset + part.length) * pattern.size() >= fill_reach;
    const bool bars_host = (buffer->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0;
    if (range.size > 0 && !is_pattern && bars_host) {
        const Ref<Buffer> filled = Buffer::holding(queue.context, {buffer->type, part.length},
                                                   repeated(pattern, part.length));
        submission.enqueue(clEnqueueCopyBuffer, filled->use(submission, Access::read),
                           buffer->use(submission, Access::update), std::size_t{0}, range.offset,
                           range.size);
    } else if (range.size == 0 || !is_pattern || (is_far && buffer->is_svm())) {
        write_part(submission, *buffer, part, repeated(pattern, part.length));
    } else if (buffer->is_svm()) {
        submission.enqueue(PINION_NEWER(clEnqueueSVMMemFill),
                           buffer->use_svm(submission, part.offset), pattern.data(), pattern.size(),
                           range.size);
    } else {
        submission.enqueue(is_far ? fill_by_copying : clEnqueueFillBuffer,
                           buffer->use(submission, Access::update), pattern.data(), pattern.size(),
                           range.offset, range.size);
    }
    return submission.result();
}

/// A box in a buffer that is seen as having an extent, in the terms of OpenCL's `Rect` calls.
struct Rectangle {
    Rectangle(const Buffer& buffer, Tcl_Obj* extent_word, Tcl_Obj* origin_word,
              Tcl_Obj* region_word) {
        const Sizes extent = sizes_of(extent_word);
        if (extent.count == 0 || extent.product() > buffer.length) {
            throw Error({"VALUE", "SHAPE"}, "a buffer of {} elements cannot have the extent {}",
                        buffer.length, extent.describe());
        }
        const Box box = Box::within(extent, origin_word, region_word);
        elements = box.region;
        origin = box.origin;
        region = box.region.padded(1);
        origin[0] *= buffer.type.size();
        region[0] *= buffer.type.size();
        row_pitch = extent.values[0] * buffer.type.size();
        slice_pitch = row_pitch * extent.padded(1)[1];
    }

    Sizes elements;
    std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> region{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

/// Moves a rectangle to or from dense rows on the host.
template <class Function, class Bytes>
void move_rectangle(Submission& submission, Function function, cl_mem memory, const Rectangle& part,
                    Bytes* host) {
    static constexpr std::array<std::size_t, 3> start{};
    submission.enqueue_for(part.elements.product(), function, memory, submission.blocks(),
                           part.origin.data(), start.data(), part.region.data(), part.row_pitch,
                           part.slice_pitch, part.region[0], part.region[0] * part.region[1], host);
}

Obj write_rectangle(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer, Tcl_Obj* extent,
                    Tcl_Obj* origin, Tcl_Obj* region, Tcl_Obj* data, const Options& options) {
    Submission submission(interp, queue, "clEnqueueWriteBufferRect", options,
                          Submission::Kind::blocking);
    const Rectangle part(*buffer, extent, origin, region);
    const Array encoded =
        encode(data, buffer->type, form_of(options.find("-as"), Form::array), submission.call());
    require_length(encoded, buffer->type, part.elements.product(), submission.call());
    move_rectangle(submission, clEnqueueWriteBufferRect, buffer->use(submission, Access::update),
                   part, submission.source_bytes(dense_on_host(encoded)));
    return submission.result();
}

Obj read_rectangle(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer, Tcl_Obj* extent,
                   Tcl_Obj* origin, Tcl_Obj* region, const Options& options) {
    Submission submission(interp, queue, "clEnqueueReadBufferRect", options,
                          Submission::Kind::blocking);
    const Rectangle part(*buffer, extent, origin, region);
    const Form form = form_of(options.find("-as"), Form::array);
    const Array target = receptacle(buffer->type, part.elements.shape(), form);
    move_rectangle(submission, clEnqueueReadBufferRect, buffer->use(submission, Access::read), part,
                   submission.target_bytes(target));
    return submission.result(decoding(target, buffer->type, form));
}

/// The memory that holds a rectangle. PoCL crashes on copying one of a sub-buffer, so there the
/// rectangle is moved into the whole.
cl_mem memory_to_copy(Submission& submission, Buffer& buffer, Rectangle& part, Access access) {
    if (!buffer.parent ||
        !submission.queue().device->info.platform_name.starts_with("Portable Computing")) {
        return buffer.use(submission, access);
    }
    part.origin[0] += buffer.origin * buffer.type.size();
    return buffer.root().use(submission, access);
}

Obj copy_rectangle(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& source,
                   Tcl_Obj* source_extent, Tcl_Obj* source_origin, const Ref<Buffer>& target,
                   Tcl_Obj* target_extent, Tcl_Obj* target_origin, Tcl_Obj* region,
                   const Options& options) {
    Submission submission(interp, queue, "clEnqueueCopyBufferRect", options);
    require_same_type(*source, *target, submission.call());
    Rectangle from(*source, source_extent, source_origin, region);
    Rectangle to(*target, target_extent, target_origin, region);
    cl_mem written = memory_to_copy(submission, *target, to, Access::update);
    cl_mem read = memory_to_copy(submission, *source, from, Access::read);
    submission.enqueue_for(from.elements.product(), clEnqueueCopyBufferRect, read, written,
                           from.origin.data(), to.origin.data(), from.region.data(), from.row_pitch,
                           from.slice_pitch, to.row_pitch, to.slice_pitch);
    return submission.result();
}

Obj migrate(Tcl_Interp* interp, Queue& queue, Tcl_Obj* objects, const Options& options) {
    Submission submission(interp, queue, "clEnqueueMigrateMemObjects", options);
    cl_mem_migration_flags flags = 0;
    if (options.get<bool>("-host").value_or(false)) {
        flags |= CL_MIGRATE_MEM_OBJECT_HOST;
    }
    if (options.get<bool>("-discard").value_or(false)) {
        flags |= CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    }
    std::vector<cl_mem> memories;
    for (const Obj& word : handle_words(interp, objects)) {
        memories.push_back(memory_of(interp, word.get())->use(submission, Access::update));
    }
    submission.enqueue_for(memories.size(), clEnqueueMigrateMemObjects,
                           static_cast<cl_uint>(memories.size()), memories.data(), flags);
    return submission.result();
}

constexpr Subcommand buffer_transfer_method_rows[] = {
    subcommand<write_buffer>(
        "enqueueWriteBuffer",
        "buffer data ?-offset n? ?-as form? ?-blocking boolean? " PINION_EVENT_OPTIONS)
        .senior(),
    subcommand<read_buffer>("enqueueReadBuffer",
                            "buffer ?-offset n? ?-length n? ?-as form? " PINION_EVENT_OPTIONS)
        .senior(),
    subcommand<copy_buffer>("enqueueCopyBuffer",
                            "source target ?-from n? ?-to n? ?-length n? " PINION_EVENT_OPTIONS)
        .senior(),
    subcommand<fill_buffer>("enqueueFillBuffer",
                            "buffer value ?-offset n? ?-length n? " PINION_EVENT_OPTIONS),
    subcommand<write_rectangle>(
        "enqueueWriteBufferRect",
        "buffer extent origin region data ?-as form? ?-blocking boolean? " PINION_EVENT_OPTIONS),
    subcommand<read_rectangle>("enqueueReadBufferRect",
                               "buffer extent origin region ?-as form? " PINION_EVENT_OPTIONS),
    subcommand<copy_rectangle>(
        "enqueueCopyBufferRect",
        "source extent origin target extent origin region " PINION_EVENT_OPTIONS),
    subcommand<migrate>("enqueueMigrateMemObjects",
                        "objects ?-host boolean? ?-discard boolean? " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table buffer_transfer_methods = buffer_transfer_method_rows;

}  // namespace pinion::tcl::opencl
