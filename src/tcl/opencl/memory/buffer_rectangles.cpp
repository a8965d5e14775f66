// The methods of a queue that move a rectangle or a box of a buffer's elements.

#include "array/core/placement.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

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
    const Form form = form_of(options.find("-as"), Form::array);
    const Array encoded = encode(data, buffer->type, form, submission.call());
    require_length(encoded, buffer->type, form, part.elements.product(), submission.call());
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

constexpr Subcommand rectangle_method_rows[] = {
    subcommand<write_rectangle>(
        "enqueueWriteBufferRect",
        "buffer extent origin region data ?-as form? ?-blocking boolean? " PINION_EVENT_OPTIONS),
    subcommand<read_rectangle>("enqueueReadBufferRect",
                               "buffer extent origin region ?-as form? " PINION_EVENT_OPTIONS),
    subcommand<copy_rectangle>(
        "enqueueCopyBufferRect",
        "source extent origin target extent origin region " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table rectangle_methods = rectangle_method_rows;

}  // namespace pinion::tcl::opencl
