// Vertex buffers, which hold an array's bytes as they are.

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "tcl/gl/mirror.hpp"

namespace pinion::tcl::gl {
namespace {

constexpr GLenum buffer_target = GL_ARRAY_BUFFER;
constexpr ObjectKind buffer_kind{{&Api::bind_buffer, buffer_target, GL_ARRAY_BUFFER_BINDING},
                                 &Api::gen_buffers,
                                 &Api::delete_buffers,
                                 &Api::is_buffer};

constexpr opencl::HandleKind buffer_handles{"gl-buffer", "buffer", [] { return mirror_methods; }};

class Buffer final : public Mirror {
public:
    explicit Buffer(const Options& options) : Mirror(buffer_handles, buffer_kind, options) {}

private:
    void write(const Array& array) override {
        const auto bytes = static_cast<GLsizeiptr>(array.bytes());
        if (look() != bytes) {
            unwrap();
            api_.buffer_data(buffer_target, bytes, nullptr, GL_DYNAMIC_DRAW);
            api_.check(fmt::format("make a buffer of {} bytes", bytes));
        }
        type_ = array.type();
        shape_ = array.shape();
        has_channels_ = array.has_channels();
        if (bytes == 0) {
            return;
        }
        if (Device* device = sharing_device_for(array)) {
            const Array dense = dense_on_device(array, *device);
            cl_mem from = dense.buffer(*device);
            lend([&](cl_mem to) { device->copy(from, 0, to, 0, dense.bytes()); });
        } else {
            api_.buffer_sub_data(buffer_target, 0, bytes, dense_on_host(array).host_bytes());
            api_.check("write the buffer");
        }
    }

    Array read() override {
        const GLsizeiptr bytes = look();
        // OpenGL may have left any byte in what was a `bool`.
        const Array result(type_ == DType::boolean ? DType::uint8 : type_, shape_);
        if (Device* device = bytes > 0 ? sharing_device() : nullptr) {
            cl_mem to = result.writable_buffer(*device);
            lend([&](cl_mem from) { device->copy(from, 0, to, 0, result.bytes()); });
        } else {
            api_.get_buffer_sub_data(buffer_target, 0, bytes, result.writable_host_bytes());
            api_.check("read the buffer");
        }
        return cast(result, type_).with_channels(has_channels_);
    }

    Handle<cl_mem> wrap(cl_context context) override {
        return Handle<cl_mem>(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name(), nullptr));
    }

    /// Gives the buffer's size. If other code has changed that, it now holds plain bytes.
    GLsizeiptr look() {
        GLint64 bytes = 0;
        api_.get_buffer_parameter(buffer_target, GL_BUFFER_SIZE, &bytes);
        if (bytes != shape_.product() * static_cast<GLint64>(size_of(type_))) {
            unwrap();
            type_ = DType::uint8;
            shape_ = {bytes};
            has_channels_ = false;
        }
        return bytes;
    }

    DType type_ = DType::uint8;
    Shape shape_{0};
    bool has_channels_ = false;
};

}  // namespace

Obj new_buffer(Tcl_Interp* interp, const Options& options) {
    return opencl::new_handle<Buffer>(interp, options);
}

}  // namespace pinion::tcl::gl
