// The methods of a queue that move an image's pixels.

#include "array/core/placement.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

Box box_of(const Image& image, const Options& options, std::string_view origin = "-origin") {
    return Box::within(image.extent, options.find(origin), options.find("-region"));
}

/// PoCL crashes on filling or copying an image that is a view of a buffer, and the buffer's own
/// calls do the same work on every driver.
void require_own_memory(const Image& image, std::string_view call) {
    if (image.parent) {
        throw driver_error(CL_INVALID_MEM_OBJECT, call, "for an image1d_buffer, use its buffer");
    }
}

/// Moves a box to or from dense rows on the host.
template <class Function, class Bytes>
void move_box(Submission& submission, Function function, cl_mem image, const Box& box,
              Bytes* host) {
    constexpr std::size_t dense = 0;
    submission.enqueue_for(box.region.product(), function, image, submission.blocks(),
                           box.origin.data(), box.region.padded(1).data(), dense, dense, host);
}

Obj write_image(Tcl_Interp* interp, Queue& queue, const Ref<Image>& image, Tcl_Obj* data,
                const Options& options) {
    Submission submission(interp, queue, "clEnqueueWriteImage", options,
                          Submission::Kind::blocking);
    const Box box = box_of(*image, options);
    const Form form = form_of(options.find("-as"), Form::bytes);
    const Array encoded = encode(data, image->channel, form, submission.call());
    require_length(encoded, image->channel, form, box.region.product() * image->channels,
                   submission.call());
    move_box(submission, clEnqueueWriteImage, image->use(submission, Access::update), box,
             submission.source_bytes(dense_on_host(encoded)));
    return submission.result();
}

Obj read_image(Tcl_Interp* interp, Queue& queue, const Ref<Image>& image, const Options& options) {
    Submission submission(interp, queue, "clEnqueueReadImage", options, Submission::Kind::blocking);
    const Box box = box_of(*image, options);
    const Form form = form_of(options.find("-as"), Form::bytes);
    const Array target = image->receptacle_for(box.region, form);
    move_box(submission, clEnqueueReadImage, image->use(submission, Access::read), box,
             submission.target_bytes(target));
    return submission.result(decoding(target, image->channel, form));
}

Obj copy_image(Tcl_Interp* interp, Queue& queue, const Ref<Image>& source, const Ref<Image>& target,
               const Options& options) {
    Submission submission(interp, queue, "clEnqueueCopyImage", options);
    require_own_memory(*source, submission.call());
    require_own_memory(*target, submission.call());
    if (source->format.image_channel_order != target->format.image_channel_order ||
        source->format.image_channel_data_type != target->format.image_channel_data_type) {
        throw driver_error(CL_IMAGE_FORMAT_MISMATCH, submission.call(), "the formats differ");
    }
    const bool is_whole = options.find("-from") == nullptr && options.find("-to") == nullptr &&
                          options.find("-region") == nullptr;
    if (is_whole && source->extent.padded(1) != target->extent.padded(1)) {
        throw driver_error(CL_INVALID_VALUE, submission.call(),
                           fmt::format("the sizes {} and {} differ", source->extent.describe(),
                                       target->extent.describe()));
    }
    const Box from = box_of(*source, options, "-from");
    const Box to = Box::within(target->extent, options.find("-to"), from.region);
    if (source.get() == target.get() && source->region(from).overlaps(target->region(to))) {
        throw driver_error(CL_MEM_COPY_OVERLAP, submission.call(), "the regions overlap");
    }
    submission.enqueue_for(from.region.product(), clEnqueueCopyImage,
                           source->use(submission, Access::read),
                           target->use(submission, Access::update), from.origin.data(),
                           to.origin.data(), from.region.padded(1).data());
    return submission.result();
}

/// A colour is what a kernel would write to the image.
ElementType colour_type(const Image& image) {
    switch (image.format.image_channel_data_type) {
        case CL_SIGNED_INT8:
        case CL_SIGNED_INT16:
        case CL_SIGNED_INT32:
            return {DType::int32, 4};
        case CL_UNSIGNED_INT8:
        case CL_UNSIGNED_INT16:
        case CL_UNSIGNED_INT32:
            return {DType::uint32, 4};
        default:
            return {DType::float32, 4};
    }
}

Obj fill_image(Tcl_Interp* interp, Queue& queue, const Ref<Image>& image, Tcl_Obj* value,
               const Options& options) {
    Submission submission(interp, queue, "clEnqueueFillImage", options);
    require_own_memory(*image, submission.call());
    const Box box = box_of(*image, options);
    const std::vector<std::byte> colour = packed(value, colour_type(*image));
    submission.enqueue_for(box.region.product(), clEnqueueFillImage,
                           image->use(submission, Access::update), colour.data(), box.origin.data(),
                           box.region.padded(1).data());
    return submission.result();
}

/// Where a box's pixels lie in a buffer. A sub-buffer is reached through the whole, because PoCL
/// crashes on a copy between it and an image.
struct PixelRun {
    PixelRun(Buffer& buffer, const Image& image, const Box& box, const Options& options,
             std::string_view call)
        : whole(buffer.root()) {
        require_own_memory(image, call);
        const std::size_t size = buffer.type.size();
        const std::size_t length = (box.region.product() * image.pixel_size() + size - 1) / size;
        const Interval part = Interval::within(buffer.length, options.find("-offset"), length);
        offset = (buffer.origin + part.offset) * size;
    }

    Buffer& whole;
    std::size_t offset = 0;
};

Obj copy_image_to_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Image>& image,
                         const Ref<Buffer>& buffer, const Options& options) {
    Submission submission(interp, queue, "clEnqueueCopyImageToBuffer", options);
    const Box box = box_of(*image, options);
    const PixelRun run(*buffer, *image, box, options, submission.call());
    submission.enqueue_for(box.region.product(), clEnqueueCopyImageToBuffer,
                           image->use(submission, Access::read),
                           run.whole.use(submission, Access::update), box.origin.data(),
                           box.region.padded(1).data(), run.offset);
    return submission.result();
}

Obj copy_buffer_to_image(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer,
                         const Ref<Image>& image, const Options& options) {
    Submission submission(interp, queue, "clEnqueueCopyBufferToImage", options);
    const Box box = box_of(*image, options);
    const PixelRun run(*buffer, *image, box, options, submission.call());
    submission.enqueue_for(box.region.product(), clEnqueueCopyBufferToImage,
                           run.whole.use(submission, Access::read),
                           image->use(submission, Access::update), run.offset, box.origin.data(),
                           box.region.padded(1).data());
    return submission.result();
}

#define PINION_BOX_OPTIONS "?-origin origin? ?-region region? " PINION_EVENT_OPTIONS

constexpr Subcommand image_transfer_method_rows[] = {
    subcommand<write_image>("enqueueWriteImage",
                            "image data ?-as form? ?-blocking boolean? " PINION_BOX_OPTIONS)
        .senior(),
    subcommand<read_image>("enqueueReadImage", "image ?-as form? " PINION_BOX_OPTIONS).senior(),
    subcommand<copy_image>(
        "enqueueCopyImage",
        "source target ?-from origin? ?-to origin? ?-region region? " PINION_EVENT_OPTIONS)
        .senior(),
    subcommand<fill_image>("enqueueFillImage", "image color " PINION_BOX_OPTIONS),
    subcommand<copy_image_to_buffer>("enqueueCopyImageToBuffer",
                                     "image buffer ?-offset n? " PINION_BOX_OPTIONS),
    subcommand<copy_buffer_to_image>("enqueueCopyBufferToImage",
                                     "buffer image ?-offset n? " PINION_BOX_OPTIONS),
};

}  // namespace

const Table image_transfer_methods = image_transfer_method_rows;

}  // namespace pinion::tcl::opencl
