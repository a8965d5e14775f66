#pragma once

// Buffers and images.

#include "tcl/opencl/events/submission.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/memory/mapped_regions.hpp"

namespace pinion::tcl::opencl {

class MemoryObject : public Object {
public:
    /// The driver's object as it is now. It is null for shared virtual memory.
    virtual cl_mem get() const { return memory_.get(); }

    /// The driver's object, for a command of this context that reads it or changes it.
    cl_mem use(Submission& submission, Access access) {
        require_unmapped(access, submission.call());
        return use_while_mapped(submission, access);
    }
    virtual cl_mem use_while_mapped(Submission& submission, Access access);

    void require_unmapped(Access access, std::string_view call) {
        if (!mappings().empty()) {
            mappings().require_unmapped(region(), access, call);
        }
    }

    /// Those of the whole memory that this is a part or a view of.
    MappedRegions& mappings() { return parent ? parent->mappings() : mappings_; }
    /// Where this lies in that whole.
    virtual Region region() const = 0;

    /// Whether the memory is an array's, which may move.
    virtual bool is_borrowed() const { return false; }

    Ref<Context> context;
    cl_mem_flags flags;
    /// The buffer whose memory this is a part or a view of, or null.
    Ref<MemoryObject> parent;

protected:
    MemoryObject(const HandleKind& its_kind, Ref<Context> its_context, cl_mem_flags its_flags,
                 Handle<cl_mem> memory)
        : Object(its_kind),
          context(std::move(its_context)),
          flags(its_flags),
          memory_(std::move(memory)) {}

    Handle<cl_mem> memory_;

private:
    MappedRegions mappings_;
};

/// Elements of one type. They are in the buffer's own memory, in shared virtual memory, or
/// borrowed from one of Pinion's arrays until something writes to the buffer.
class Buffer final : public MemoryObject {
public:
    static const HandleKind handle_kind;

    struct Layout {
        ElementType type;
        std::size_t length = 0;
        cl_mem_flags flags = CL_MEM_READ_WRITE;
    };

    Buffer(Ref<Context> its_context, const Layout& layout, Handle<cl_mem> memory = {})
        : MemoryObject(handle_kind, std::move(its_context), layout.flags, std::move(memory)),
          type(layout.type),
          length(layout.length) {}
    ~Buffer() override;

    /// A buffer with the elements that `encode` gave. It borrows them if the context allows.
    static Ref<Buffer> holding(const Ref<Context>& context, const Layout& layout,
                               const Array& encoded);

    std::size_t bytes() const { return length * type.size(); }
    bool is_borrowed() const override { return borrowed_.has_value(); }
    bool is_svm() const { return svm != nullptr; }

    /// The buffer that a sub-buffer is a part of, or else this one.
    Buffer& root() { return parent ? static_cast<Buffer&>(*parent) : *this; }

    cl_mem get() const override;

    Region region() const override { return region({0, length}); }
    Region region(Interval part) const {
        return {{(origin + part.offset) * type.size()}, {part.length * type.size(), 1, 1}};
    }

    /// Shared virtual memory is an error here, and needs `use_svm`.
    cl_mem use_while_mapped(Submission& submission, Access access) override;
    std::byte* use_svm(Submission& submission, Access access, std::size_t offset);
    std::byte* use_svm_while_mapped(Submission& submission, std::size_t offset);

    /// Memory that is the buffer's alone from now on. Errors are failures of `call`.
    cl_mem own(std::string_view call);

    ElementType type;
    std::size_t length;
    /// Where a sub-buffer starts in its parent, in elements.
    std::size_t origin = 0;
    std::byte* svm = nullptr;

private:
    std::optional<Array> borrowed_;
};

struct Image final : MemoryObject {
    static const HandleKind handle_kind;

    Image(Ref<Context> its_context, cl_mem_flags its_flags, Handle<cl_mem> memory)
        : MemoryObject(handle_kind, std::move(its_context), its_flags, std::move(memory)) {}

    /// Takes over a driver's image, and asks it what it is.
    static Ref<Image> around(const Ref<Context>& context, cl_mem_flags flags,
                             Handle<cl_mem> memory);

    std::size_t pixel_size() const { return channels * channel.size(); }

    Region region() const override { return region({{}, extent}); }
    Region region(const Box& box) const;

    /// An array to receive a region's pixels, with a last axis for channels if it has several.
    Array receptacle_for(const Sizes& region, Form form) const;

    cl_mem_object_type type = 0;
    cl_image_format format{};
    /// Its width, then its height, its depth or its number of layers as far as it has them.
    Sizes extent;
    /// A pixel is stored as this many of these. A packed format has one.
    std::size_t channels = 1;
    ElementType channel;
};

/// Throws, as a failure of `call`, unless the two have elements of one type.
void require_same_type(const Buffer& source, const Buffer& target, std::string_view call);

/// The flags of the word `r`, `w` or `rw`.
cl_mem_flags kernel_access_of(std::string_view word);

/// A buffer or an image.
Ref<MemoryObject> memory_of(Tcl_Interp* interp, Tcl_Obj* word);

inline constexpr Named image_types[] = {
    {"image1d", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image2d", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d", CL_MEM_OBJECT_IMAGE3D},
};

inline constexpr Named memory_flags[] = {
    {"read_write", CL_MEM_READ_WRITE},         {"write_only", CL_MEM_WRITE_ONLY},
    {"read_only", CL_MEM_READ_ONLY},           {"use_host_ptr", CL_MEM_USE_HOST_PTR},
    {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR}, {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
    {"host_read_only", CL_MEM_HOST_READ_ONLY}, {"host_no_access", CL_MEM_HOST_NO_ACCESS},
};

inline Obj flags_of(const MemoryObject& memory) {
    return flags_in(memory_flags, memory.flags);
}

}  // namespace pinion::tcl::opencl
