// Buffers and images mapped into the host's memory.

#include "array/core/placement.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr Named map_modes[] = {
    {"r", CL_MAP_READ},
    {"w", CL_MAP_WRITE},
    {"rw", CL_MAP_READ | CL_MAP_WRITE},
    {"discard", CL_MAP_WRITE_INVALIDATE_REGION},
};

/// Rows of elements, which a script reads and writes as if no gaps lay between them.
/// It gets a handle only once the memory is mapped, and is unmapped when it loses that handle.
class Mapping final : public Object {
public:
    static const HandleKind handle_kind;

    Mapping(Queue& queue, MemoryObject& its_memory, const Region& part, std::string_view mode_word)
        : Object(handle_kind),
          memory(&its_memory),
          mode(choose(mode_word, map_modes, "bad mode")),
          queue_(&queue),
          claim_{its_memory.region(), part, mode == CL_MAP_READ ? Access::read : Access::update} {}
    ~Mapping() override { unmap_quietly(); }

    std::size_t length() const { return row_length * rows * slices; }

    /// Calls a `clEnqueueMap` function, which has its status and its result the other way round.
    template <class Function, class... Args>
    void map(Submission& submission, Function function, Args... args) {
        claim(submission);
        const Handle<cl_event>& event = submission.event();
        submission.enqueue(
            [&](auto... all) {
                cl_int status = CL_SUCCESS;
                start_ = static_cast<std::byte*>(function(all..., &status));
                return status;
            },
            memory->use_while_mapped(submission, Access::update), submission.blocks(), mode,
            args...);
        mapped_ = event;
    }

    void map_svm(Submission& submission, std::byte* start) {
        claim(submission);
        const Handle<cl_event>& event = submission.event();
        submission.enqueue(PINION_NEWER(clEnqueueSVMMap), submission.blocks(), mode, start,
                           length() * type.size());
        start_ = start;
        mapped_ = event;
    }

    void unmap(Submission& submission) {
        submission.hold(*memory);
        submission.enqueue([&](auto... all) { return enqueue_unmap(all...); });
        forget();
    }

    bool is_mapped() const { return start_ != nullptr; }

    /// Calls `move(mapped, done, bytes)` for each run of a part's bytes.
    template <class Move>
    void for_each_run(Interval part, const Move& move) const {
        for (std::size_t done = 0; done < part.length;) {
            const std::size_t row = (part.offset + done) / row_length;
            const std::size_t column = (part.offset + done) % row_length;
            const std::size_t count = std::min(row_length - column, part.length - done);
            move(start_ + row / rows * slice_pitch + row % rows * row_pitch + column * type.size(),
                 done * type.size(), count * type.size());
            done += count;
        }
    }

    Ref<MemoryObject> memory;
    cl_map_flags mode;
    ElementType type;
    /// The region, for an image.
    std::optional<Sizes> region;
    std::size_t row_length = 0;
    std::size_t rows = 1;
    std::size_t slices = 1;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;

private:
    void claim(const Submission& submission) {
        memory->mappings().require_apart(claim_, submission.call());
        memory->mappings().add(claim_);
    }

    void forget() noexcept {
        memory->mappings().remove(claim_);
        start_ = nullptr;
    }

    cl_int enqueue_unmap(cl_command_queue queue, cl_uint count, const cl_event* waits,
                         cl_event* event) const {
        if (cl_mem object = memory->get()) {
            return clEnqueueUnmapMemObject(queue, object, start_, count, waits, event);
        }
        return PINION_NEWER(clEnqueueSVMUnmap)(queue, start_, count, waits, event);
    }

    void unmap_quietly() noexcept {
        // An event that is closed early takes its mapping along, before the map has ended.
        cl_event mapped = mapped_.get();
        Handle<cl_event> unmapped;
        if (is_mapped() && !in_forked_child() && !has_failed(mapped) &&
            enqueue_unmap(queue_->get(), 1, &mapped, unmapped.receive()) == CL_SUCCESS) {
            clFlush(queue_->get());
            hold_until(unmapped, {Ref<Counted>(queue_.get()), Ref<Counted>(memory.get())});
        }
        forget();
    }

    void on_close() noexcept override { unmap_quietly(); }

    Ref<Queue> queue_;
    MappedRegions::Claim claim_;
    Handle<cl_event> mapped_;
    std::byte* start_ = nullptr;
};

Obj mapped_result(Submission& submission, const Ref<Mapping>& mapping) {
    return submission.result([mapping](Tcl_Interp* interp) {
        if (!mapping->is_mapped()) {
            throw Error({"VALUE", "HANDLE"}, "the mapping has been closed");
        }
        return mapping->handle(interp);
    });
}

void require_elements(const Mapping& mapping, std::string_view call) {
    if (mapping.length() == 0) {
        throw driver_error(CL_INVALID_VALUE, call, "a mapping needs at least 1 element");
    }
}

Obj map_buffer(Tcl_Interp* interp, Queue& queue, const Ref<Buffer>& buffer, std::string_view mode,
               const Options& options) {
    Submission submission(interp, queue, "clEnqueueMapBuffer", options, Submission::Kind::blocking);
    const Interval part =
        Interval::within(buffer->length, options.find("-offset"), options.find("-length"));
    const auto mapping = make_ref<Mapping>(queue, *buffer, buffer->region(part), mode);
    mapping->type = buffer->type;
    mapping->row_length = part.length;
    require_elements(*mapping, submission.call());
    if (buffer->is_svm()) {
        mapping->map_svm(submission, buffer->use_svm_while_mapped(submission, part.offset));
    } else {
        const std::size_t size = buffer->type.size();
        mapping->map(submission, clEnqueueMapBuffer, part.offset * size, part.length * size);
    }
    return mapped_result(submission, mapping);
}

Obj map_image(Tcl_Interp* interp, Queue& queue, const Ref<Image>& image, std::string_view mode,
              const Options& options) {
    Submission submission(interp, queue, "clEnqueueMapImage", options, Submission::Kind::blocking);
    const Box box = Box::within(image->extent, options.find("-origin"), options.find("-region"));
    const auto region = box.region.padded(1);
    const auto mapping = make_ref<Mapping>(queue, *image, image->region(box), mode);
    mapping->type = image->channel;
    mapping->region = box.region;
    mapping->row_length = region[0] * image->channels;
    mapping->rows = region[1];
    mapping->slices = region[2];
    require_elements(*mapping, submission.call());
    mapping->map(submission, clEnqueueMapImage, box.origin.data(), region.data(),
                 &mapping->row_pitch, &mapping->slice_pitch);
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        mapping->row_pitch = mapping->slice_pitch;
    }
    return mapped_result(submission, mapping);
}

Obj unmap(Tcl_Interp* interp, Queue& queue, const Ref<Mapping>& mapping, const Options& options) {
    Submission submission(interp, queue, "clEnqueueUnmapMemObject", options);
    queue.context->require_same(*mapping->memory->context, *mapping, submission.call());
    mapping->unmap(submission);
    mapping->close(interp);
    return submission.result();
}

/// As in the transfers, an image's pixels are bytes unless the script says otherwise.
Form form_for(const Mapping& mapping, const Options& options) {
    return form_of(options.find("-as"), mapping.region ? Form::bytes : Form::array);
}

std::string mode_of(const Mapping& mapping) {
    return name_in(map_modes, mapping.mode);
}

void require_mode(const Mapping& mapping, cl_map_flags needed, std::string_view action) {
    // A delete trace can reach the handle of a mapping that is already gone.
    if (!mapping.is_mapped() || (mapping.mode & needed) == 0) {
        throw Error({"VALUE", "HANDLE"}, "cannot {} a mapping of mode {}", action,
                    mode_of(mapping));
    }
}

Obj read(Mapping& mapping, const Options& options) {
    require_mode(mapping, CL_MAP_READ, "read");
    const Interval part =
        Interval::within(mapping.length(), options.find("-offset"), options.find("-length"));
    const Form form = form_for(mapping, options);
    const Array target =
        mapping.region && part.length == mapping.length()
            ? static_cast<Image&>(*mapping.memory).receptacle_for(*mapping.region, form)
            : receptacle(mapping.type, {static_cast<std::int64_t>(part.length)}, form);
    std::byte* bytes = target.writable_host_bytes();
    mapping.for_each_run(part, [&](const std::byte* mapped, std::size_t done, std::size_t size) {
        std::memcpy(bytes + done, mapped, size);
    });
    return decode(target, mapping.type, form);
}

void write(Mapping& mapping, Tcl_Obj* data, const Options& options) {
    require_mode(mapping, CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, "write");
    const Form form = form_for(mapping, options);
    const Array encoded = dense_on_host(encode(data, mapping.type, form, "write"));
    Tcl_Obj* offset = options.find("-offset");
    if (offset == nullptr) {
        require_length(encoded, mapping.type, form, mapping.length(), "write");
    }
    const Interval part =
        Interval::within(mapping.length(), offset, encoded.bytes() / mapping.type.size());
    const std::byte* bytes = encoded.host_bytes();
    mapping.for_each_run(part, [&](std::byte* mapped, std::size_t done, std::size_t size) {
        std::memcpy(mapped, bytes + done, size);
    });
}

constexpr InfoKey mapping_keys[] = {
    known<Mapping, &Mapping::memory>("memobject"),
    known<Mapping, mode_of>("mode"),
    known<Mapping, &Mapping::length>("length"),
    known<Mapping, &Mapping::row_pitch>("row_pitch"),
    known<Mapping, &Mapping::slice_pitch>("slice_pitch"),
};

Obj mapping_info(Tcl_Interp* interp, Mapping& mapping, OptionalKey key) {
    return answer_info(interp, mapping, mapping_keys, {}, key);
}

Table mapping_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<read>("read", "?-offset n? ?-length n? ?-as form?"),
        subcommand<write>("write", "data ?-offset n? ?-as form?"),
        subcommand<mapping_info>("info", "?key?"),
        close_method,
    };
    return methods;
}

const HandleKind Mapping::handle_kind{"cl-mapping", "mapping", mapping_methods};

constexpr Subcommand mapping_method_rows[] = {
    subcommand<map_buffer>("enqueueMapBuffer",
                           "buffer mode ?-offset n? ?-length n? " PINION_EVENT_OPTIONS),
    subcommand<map_image>("enqueueMapImage",
                          "image mode ?-origin origin? ?-region region? " PINION_EVENT_OPTIONS),
    subcommand<unmap>("enqueueUnmapMemObject", "mapping " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table map_methods = mapping_method_rows;

}  // namespace pinion::tcl::opencl
