// The methods of a queue that move a buffer's elements. Offsets and sizes count elements.

#include <bit>

#include "array/core/placement.hpp"
#include "runtime/far_fill.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t largest_pattern = 128;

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
                           buffer.use_svm(submission, Access::update, part.offset),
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
    const Form form = form_of(options.find("-as"), Form::array);
    const Array encoded = encode(data, buffer->type, form, submission.call());
    Tcl_Obj* offset = options.find("-offset");
    if (offset == nullptr) {
        require_length(encoded, buffer->type, form, buffer->length, submission.call());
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
                           buffer->use_svm(submission, Access::read, part.offset), range.size);
    } else {
        submission.enqueue(clEnqueueReadBuffer, buffer->use(submission, Access::read),
                           submission.blocks(), range.offset, range.size,
                           submission.target_bytes(target));
    }
    return submission.result(decoding(target, buffer->type, form));
}

/// Drivers check this for one buffer, but not always for its parts or for shared virtual memory.
void require_apart(Buffer& source, Interval from, Buffer& target, Interval to,
                   std::string_view call) {
    if (&source.root() == &target.root() && source.region(from).overlaps(target.region(to))) {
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
                           target->use_svm(submission, Access::update, to.offset),
                           source->use_svm(submission, Access::read, from.offset), range.size);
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
    auto* const context =
        query<cl_context>("clGetMemObjectInfo", clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
    // Each step waits for the last, because the queue may be out of order. PoCL ends the process
    // when a command fails whose event nobody holds.
    cl_event last = nullptr;
    const auto keep = [&](const Handle<cl_event>& step) {
        hold_until(step, {});
        last = step.get();
    };
    const auto make_piece = [&](std::size_t bytes) {
        auto piece =
            create(call, clCreateBuffer, context, cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr);
        Handle<cl_event> step;
        check(clEnqueueFillBuffer(queue, piece.get(), pattern, pattern_size, 0, bytes, wait_count,
                                  waits, step.receive()),
              call);
        keep(step);
        return piece;
    };
    fill_in_pieces(size, make_piece, [&](const auto& piece, std::size_t done, std::size_t bytes) {
        Handle<cl_event> step;
        check(clEnqueueCopyBuffer(queue, piece.get(), buffer, 0, offset + done, bytes, 1, &last,
                                  step.receive()),
              call);
        keep(step);
    });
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
    const bool is_far = is_far_fill((buffer->origin + part.offset + part.length) * pattern.size());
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
                           buffer->use_svm(submission, Access::update, part.offset), pattern.data(),
                           pattern.size(), range.size);
    } else {
        submission.enqueue(is_far ? fill_by_copying : clEnqueueFillBuffer,
                           buffer->use(submission, Access::update), pattern.data(), pattern.size(),
                           range.offset, range.size);
    }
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
    subcommand<migrate>("enqueueMigrateMemObjects",
                        "objects ?-host boolean? ?-discard boolean? " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table buffer_transfer_methods = buffer_transfer_method_rows;

}  // namespace pinion::tcl::opencl
