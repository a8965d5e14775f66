// Textures of two and three dimensions.

#include "array/core/placement.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "base/scope_exit.hpp"
#include "tcl/gl/format.hpp"
#include "tcl/gl/mirror.hpp"

namespace pinion::tcl::gl {
namespace {

constexpr ObjectKind texture_kind(GLenum target, GLenum key) {
    return {{&Api::bind_texture, target, key},
            &Api::gen_textures,
            &Api::delete_textures,
            &Api::is_texture};
}

constexpr ObjectKind flat_kind = texture_kind(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
constexpr ObjectKind solid_kind = texture_kind(GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D);
constexpr BindingPoint read_framebuffer{&Api::bind_framebuffer, GL_READ_FRAMEBUFFER,
                                        GL_READ_FRAMEBUFFER_BINDING};

constexpr std::array<std::size_t, 3> origin{};

/// What OpenGL has allocated for a texture.
struct Allocation {
    GLint width = 0;
    GLint height = 0;
    GLint depth = 0;
    GLint internal_format = 0;

    bool operator==(const Allocation&) const = default;

    std::array<std::size_t, 3> region() const {
        return {static_cast<std::size_t>(width), static_cast<std::size_t>(height),
                static_cast<std::size_t>(depth)};
    }
};

opencl::Table texture_methods();
constexpr opencl::HandleKind texture_handles{"gl-texture", "texture", texture_methods};

class Texture final : public Mirror {
public:
    Texture(const ObjectKind& its_kind, const Options& options)
        : Mirror(texture_handles, its_kind, options), point_(its_kind.point) {}

    /// Stretches the texture over the viewport, with its first row on top.
    void draw(bool is_smooth) {
        require_current();
        if (rank() != 2) {
            throw Error({"VALUE", "SHAPE"}, "only a 2-D texture can be drawn");
        }
        const Binding texture(api_, point_, name());
        look();
        GLuint framebuffer = 0;
        api_.gen_framebuffers(1, &framebuffer);
        const ScopeExit deletion([&] { api_.delete_framebuffers(1, &framebuffer); });
        const Binding source(api_, read_framebuffer, framebuffer);
        api_.framebuffer_texture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target(), name(), 0);

        std::array<GLint, 4> viewport{};
        api_.get_integers(GL_VIEWPORT, viewport.data());
        const auto [x, y, width, height] = viewport;
        api_.blit_framebuffer(0, 0, allocation_.width, allocation_.height, x, y + height, x + width,
                              y, GL_COLOR_BUFFER_BIT, is_smooth ? GL_LINEAR : GL_NEAREST);
        api_.check("draw the texture");
    }

private:
    GLenum target() const { return point_.target; }
    std::size_t rank() const { return target() == GL_TEXTURE_3D ? 3 : 2; }

    void write(const Array& array) override {
        check_shape(array.shape());
        const Array texels = to_texels(array);
        const TexelFormat format{texels.type(), array.rank() > rank() ? array.shape().back() : 1};
        const DensePixels dense(api_);
        allocate(array.shape(), format);

        Device* device = sharing_device_for(array);
        if (device != nullptr) {
            write_shared(*device, texels);
            return;
        }
        const Array pixels = dense_on_host(texels);
        const auto [width, height, depth, internal_format] = allocation_;
        if (rank() == 2) {
            api_.tex_sub_image_2d(target(), 0, 0, 0, width, height, format.pixel_format(),
                                  format.pixel_type(), pixels.host_bytes());
        } else {
            api_.tex_sub_image_3d(target(), 0, 0, 0, 0, width, height, depth, format.pixel_format(),
                                  format.pixel_type(), pixels.host_bytes());
        }
        api_.check("write the texture");
    }

    void write_shared(Device& device, Array texels) {
        if (format_->stored_channels() != format_->channels) {
            const Dims none = Dims::filled(texels.rank(), 0);
            Dims alpha = none;
            alpha.back() = 1;
            texels = pad(texels.with_channels(false), none, alpha, Border::constant,
                         Array(format_->opaque()));
        }
        const Array dense = dense_on_device(texels, device);
        cl_mem from = dense.buffer(device);
        lend([&](cl_mem to) {
            check(clEnqueueCopyBufferToImage(device.queue(), from, to, 0, origin.data(),
                                             allocation_.region().data(), 0, nullptr, nullptr),
                  "clEnqueueCopyBufferToImage");
        });
    }

    Array read() override {
        look();
        if (allocation_.width == 0) {
            throw Error({"VALUE", "EMPTY"}, "the texture has no pixels yet");
        }
        if (!format_) {
            format_ = TexelFormat::of_bound(api_, target());
        }
        Device* device = sharing_device();
        const Array pixels = device != nullptr ? read_shared(*device) : read_through_host();
        return format_->channels == 1
                   ? layer(pixels, rank(), 0)
                   : pixels.with_channels(true).with_alpha(format_->channels == 4);
    }

    Array read_through_host() {
        const DensePixels dense(api_);
        Array pixels = new_pixels(format_->channels);
        api_.get_tex_image(target(), 0, format_->pixel_format(), format_->pixel_type(),
                           pixels.writable_host_bytes());
        api_.check("read the texture");
        return pixels;
    }

    Array read_shared(Device& device) {
        const Array pixels = new_pixels(format_->stored_channels());
        cl_mem to = pixels.writable_buffer(device);
        lend([&](cl_mem from) {
            check(clEnqueueCopyImageToBuffer(device.queue(), from, to, origin.data(),
                                             allocation_.region().data(), 0, 0, nullptr, nullptr),
                  "clEnqueueCopyImageToBuffer");
        });
        return narrow(pixels, rank(), 0, format_->channels);
    }

    Handle<cl_mem> wrap(cl_context context) override {
        if (allocation_.internal_format != format_->internal_format()) {
            return {};
        }
        const Handle<cl_mem> image(
            clCreateFromGLTexture(context, CL_MEM_READ_WRITE, target(), 0, name(), nullptr));
        return image && format_->matches(image.get()) ? image : Handle<cl_mem>();
    }

    Array new_pixels(std::int64_t channels) const {
        Shape shape{allocation_.height, allocation_.width, channels};
        if (rank() == 3) {
            shape.insert(0, allocation_.depth);
        }
        return {format_->type, shape};
    }

    void check_shape(const Shape& shape) const {
        const bool has_channels = shape.size() == rank() + 1 && shape.back() <= 4;
        if ((shape.size() != rank() && !has_channels) || shape.product() == 0) {
            throw Error(
                {"VALUE", "SHAPE"},
                "the texture takes {} axes and 1 to 4 channels, none of them empty, but the "
                "shape is {}",
                rank(), describe(shape));
        }
        const GLint most = api_.integer(rank() == 3 ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
        for (const std::int64_t extent : shape) {
            if (extent > most) {
                throw Error({"LIMIT", "SIZE"},
                            "shape {} is too large: this context's textures have up to {} a side",
                            describe(shape), most);
            }
        }
    }

    /// Asks OpenGL what the texture is, because other code may have allocated it again.
    void look() {
        Allocation found;
        api_.get_level_parameter(target(), 0, GL_TEXTURE_WIDTH, &found.width);
        api_.get_level_parameter(target(), 0, GL_TEXTURE_HEIGHT, &found.height);
        api_.get_level_parameter(target(), 0, GL_TEXTURE_DEPTH, &found.depth);
        api_.get_level_parameter(target(), 0, GL_TEXTURE_INTERNAL_FORMAT, &found.internal_format);
        if (found != allocation_) {
            unwrap();
            allocation_ = found;
            format_.reset();
        }
    }

    void allocate(const Shape& shape, const TexelFormat& format) {
        const auto extent = [&](std::size_t from_last) {
            return from_last < rank() ? static_cast<GLint>(shape[rank() - 1 - from_last]) : 1;
        };
        const Allocation wanted{extent(0), extent(1), extent(2), format.internal_format()};
        look();
        if (wanted != allocation_) {
            unwrap();
            if (rank() == 2) {
                api_.tex_image_2d(target(), 0, wanted.internal_format, wanted.width, wanted.height,
                                  0, format.pixel_format(), format.pixel_type(), nullptr);
            } else {
                api_.tex_image_3d(target(), 0, wanted.internal_format, wanted.width, wanted.height,
                                  wanted.depth, 0, format.pixel_format(), format.pixel_type(),
                                  nullptr);
            }
            api_.check(fmt::format("make a texture of shape {}", describe(shape)));
            // The default filter needs mipmaps: neither a shader nor OpenCL could use the texture.
            for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
                api_.tex_parameter(target(), filter, format.is_integer() ? GL_NEAREST : GL_LINEAR);
            }
            allocation_ = wanted;
        }
        format_ = format;
    }

    BindingPoint point_;
    Allocation allocation_;
    /// Absent while the allocation is one that other code made, and that has not been read.
    std::optional<TexelFormat> format_;
};

void draw(Texture& texture, const Options& options) {
    texture.draw(options.get<bool>("-smooth").value_or(false));
}

opencl::Table texture_methods() {
    // Never destroyed, because other threads may still run while the process exits.
    static const auto& methods = *[] {
        auto* all = new std::vector<Subcommand>(mirror_methods.begin(), mirror_methods.end());
        all->push_back(subcommand<draw>("draw", "?-smooth boolean?"));
        return all;
    }();
    return methods;
}

}  // namespace

Obj new_texture_2d(Tcl_Interp* interp, const Options& options) {
    return opencl::new_handle<Texture>(interp, flat_kind, options);
}

Obj new_texture_3d(Tcl_Interp* interp, const Options& options) {
    return opencl::new_handle<Texture>(interp, solid_kind, options);
}

}  // namespace pinion::tcl::gl
