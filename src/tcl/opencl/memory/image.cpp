#include <algorithm>

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view create_image_call = "clCreateImage";
constexpr std::string_view wrong_format = "Wrong cl_image_format";
constexpr std::string_view wrong_image_type = "Wrong cl_image_desc";

constexpr Named channel_orders[] = {
    {"r", CL_R},
    {"a", CL_A},
    {"rg", CL_RG},
    {"ra", CL_RA},
    {"rgb", CL_RGB},
    {"rgba", CL_RGBA},
    {"bgra", CL_BGRA},
    {"argb", CL_ARGB},
    {"abgr", CL_ABGR},
    {"intensity", CL_INTENSITY},
    {"luminance", CL_LUMINANCE},
    {"rx", CL_Rx},
    {"rgx", CL_RGx},
    {"rgbx", CL_RGBx},
    {"depth", CL_DEPTH},
    {"depth_stencil", CL_DEPTH_STENCIL},
    {"srgb", CL_sRGB},
    {"srgbx", CL_sRGBx},
    {"srgba", CL_sRGBA},
    {"sbgra", CL_sBGRA},
};

constexpr Named channel_types[] = {
    {"snorm_int8", CL_SNORM_INT8},
    {"snorm_int16", CL_SNORM_INT16},
    {"unorm_int8", CL_UNORM_INT8},
    {"unorm_int16", CL_UNORM_INT16},
    {"unorm_int24", CL_UNORM_INT24},
    {"unorm_short_565", CL_UNORM_SHORT_565},
    {"unorm_short_555", CL_UNORM_SHORT_555},
    {"unorm_int_101010", CL_UNORM_INT_101010},
    {"unorm_int_101010_2", CL_UNORM_INT_101010_2},
    {"signed_int8", CL_SIGNED_INT8},
    {"signed_int16", CL_SIGNED_INT16},
    {"signed_int32", CL_SIGNED_INT32},
    {"unsigned_int8", CL_UNSIGNED_INT8},
    {"unsigned_int16", CL_UNSIGNED_INT16},
    {"unsigned_int32", CL_UNSIGNED_INT32},
    {"half_float", CL_HALF_FLOAT},
    {"float", CL_FLOAT},
};

/// How one channel is stored, or a whole pixel where its channels are packed.
ElementType storage_of(cl_channel_type type) {
    switch (type) {
        case CL_SNORM_INT8:
        case CL_SIGNED_INT8:
            return {DType::int8};
        case CL_SNORM_INT16:
        case CL_SIGNED_INT16:
            return {DType::int16};
        case CL_SIGNED_INT32:
            return {DType::int32};
        case CL_UNORM_INT8:
        case CL_UNSIGNED_INT8:
            return {DType::uint8};
        case CL_UNORM_INT16:
        case CL_UNSIGNED_INT16:
        case CL_UNORM_SHORT_565:
        case CL_UNORM_SHORT_555:
            return {DType::uint16};
        case CL_HALF_FLOAT:
            return {.scalar = DType::uint16, .is_half = true};
        case CL_FLOAT:
            return {DType::float32};
        default:
            return {DType::uint32};
    }
}

cl_image_format format_of(Tcl_Obj* word) {
    const Words items = items_of(word);
    if (items.empty() || items.size() > 2) {
        throw Error({"VALUE", "CHOICE"}, "{} {}: must be a channel order, then a channel type",
                    wrong_format, quote(text_of(word)));
    }
    const cl_ulong order = choose(text_of(items[0]), channel_orders, wrong_format);
    const cl_ulong type = items.size() == 2 ? choose(text_of(items[1]), channel_types, wrong_format)
                                            : CL_UNSIGNED_INT8;
    return {static_cast<cl_channel_order>(order), static_cast<cl_channel_type>(type)};
}

std::string format_text(const cl_image_format& format) {
    return name_in(channel_orders, format.image_channel_order) + " " +
           name_in(channel_types, format.image_channel_data_type);
}

cl_mem_object_type image_type_of(std::string_view word) {
    return static_cast<cl_mem_object_type>(choose(word, image_types, wrong_image_type));
}

/// Without a vendor's own formats, whose layout is unknown.
std::vector<std::string> supported_formats(const Context& context, cl_mem_flags flags,
                                           cl_mem_object_type type) {
    constexpr std::string_view call = "clGetSupportedImageFormats";
    cl_uint count = 0;
    check(clGetSupportedImageFormats(context.get(), flags, type, 0, nullptr, &count), call);
    std::vector<cl_image_format> formats(count);
    if (count > 0) {
        check(
            clGetSupportedImageFormats(context.get(), flags, type, count, formats.data(), nullptr),
            call);
    }
    const auto is_named = [](Names names, cl_ulong value) {
        return std::any_of(names.begin(), names.end(),
                           [&](const Named& named) { return named.value == value; });
    };
    std::vector<std::string> texts;
    for (const cl_image_format& format : formats) {
        if (is_named(channel_orders, format.image_channel_order) &&
            is_named(channel_types, format.image_channel_data_type)) {
            texts.push_back(format_text(format));
        }
    }
    return texts;
}

Obj get_supported_formats(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags,
                          std::string_view type) {
    return info_value(interp,
                      supported_formats(*context, kernel_access_of(flags), image_type_of(type)));
}

/// The keys that give an image's size in one dimension, and a device's greatest.
struct Dimension {
    cl_image_info size_key;
    cl_device_info limit_key;
};

std::vector<Dimension> dimensions_of(cl_mem_object_type type) {
    constexpr Dimension width{CL_IMAGE_WIDTH, CL_DEVICE_IMAGE2D_MAX_WIDTH};
    constexpr Dimension height{CL_IMAGE_HEIGHT, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
    constexpr Dimension layers{CL_IMAGE_ARRAY_SIZE, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    switch (type) {
        case CL_MEM_OBJECT_IMAGE1D:
            return {width};
        case CL_MEM_OBJECT_IMAGE1D_BUFFER:
            return {{CL_IMAGE_WIDTH, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}};
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
            return {width, layers};
        case CL_MEM_OBJECT_IMAGE2D:
            return {width, height};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {width, height, layers};
        default:
            return {{CL_IMAGE_WIDTH, CL_DEVICE_IMAGE3D_MAX_WIDTH},
                    {CL_IMAGE_HEIGHT, CL_DEVICE_IMAGE3D_MAX_HEIGHT},
                    {CL_IMAGE_DEPTH, CL_DEVICE_IMAGE3D_MAX_DEPTH}};
    }
}

void check_extent(const DeviceObject& device, cl_mem_object_type type, const Sizes& extent) {
    const std::vector<Dimension> dimensions = dimensions_of(type);
    if (extent.count != dimensions.size()) {
        throw Error({"USAGE"}, "wrong # args: an {} takes {} sizes, not {}",
                    name_in(image_types, type), dimensions.size(), extent.count);
    }
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        const auto limit = device.value<std::size_t>(dimensions[i].limit_key);
        if (extent.values[i] == 0 || extent.values[i] > limit) {
            throw driver_error(CL_INVALID_IMAGE_SIZE, create_image_call,
                               fmt::format("{} takes a size from 1 to {} here, not {}",
                                           device.info.name, limit, extent.values[i]));
        }
    }
}

cl_image_desc describe_image(cl_mem_object_type type, const Sizes& extent) {
    cl_image_desc description{.image_type = type, .image_width = extent.values[0]};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        description.image_array_size = extent.values[1];
    } else {
        description.image_height = extent.values[1];
        (type == CL_MEM_OBJECT_IMAGE3D ? description.image_depth : description.image_array_size) =
            extent.values[2];
    }
    return description;
}

Obj create_image(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags_word,
                 Tcl_Obj* format_word, std::string_view type_word, std::size_t width,
                 std::optional<std::size_t> second, std::optional<std::size_t> third,
                 const Options& options) {
    const cl_mem_flags flags = kernel_access_of(flags_word);
    const cl_image_format format = format_of(format_word);
    const cl_mem_object_type type = image_type_of(type_word);
    const Sizes extent{third    ? 3U
                       : second ? 2U
                                : 1U,
                       {width, second.value_or(0), third.value_or(0)}};
    for (const Ref<DeviceObject>& device : context->devices) {
        require_feature(device->value<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != 0, "an image",
                        device->info);
        check_extent(*device, type, extent);
    }
    const std::vector<std::string> offered = supported_formats(*context, flags, type);
    require_feature(std::find(offered.begin(), offered.end(), format_text(format)) != offered.end(),
                    fmt::format("the format {{{}}} for an {}", format_text(format), type_word),
                    context->first_device().info);

    cl_image_desc description = describe_image(type, extent);
    const Ref<Buffer> buffer = options.get<Ref<Buffer>>("-buffer").value_or(Ref<Buffer>());
    if (static_cast<bool>(buffer) != (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)) {
        throw Error({"USAGE"}, "{}: an image1d_buffer needs -buffer, and no other type takes it",
                    wrong_image_type);
    }
    if (buffer) {
        context->require_same(*buffer->context, *buffer, create_image_call);
        description.buffer = buffer->own(create_image_call);
    }

    const Ref<Image> image = Image::around(context, flags,
                                           create(create_image_call, clCreateImage, context->get(),
                                                  flags, &format, &description, nullptr));
    image->parent = Ref<MemoryObject>(buffer.get());
    if (buffer && width * image->pixel_size() > buffer->bytes()) {
        throw driver_error(CL_INVALID_IMAGE_SIZE, create_image_call,
                           fmt::format("{} pixels do not fit in {} bytes", width, buffer->bytes()));
    }
    return image->handle(interp);
}

std::string format_of_image(const Image& image) {
    return format_text(image.format);
}

std::vector<std::size_t> extent_of(const Image& image) {
    return {image.extent.values.begin(), image.extent.values.begin() + image.extent.count};
}

constexpr InfoKey image_keys[] = {
    {"type", CL_MEM_TYPE, As::word, image_types},
    known<Image, &Image::context>("context"),
    known<Image, flags_of>("flags"),
    known<Image, format_of_image>("format"),
    known<Image, extent_of>("extent"),
    {"width", CL_IMAGE_WIDTH},
    {"height", CL_IMAGE_HEIGHT},
    {"depth", CL_IMAGE_DEPTH},
    {"array_size", CL_IMAGE_ARRAY_SIZE},
    {"element_size", CL_IMAGE_ELEMENT_SIZE},
    {"row_pitch", CL_IMAGE_ROW_PITCH},
    {"slice_pitch", CL_IMAGE_SLICE_PITCH},
    {"num_mip_levels", CL_IMAGE_NUM_MIP_LEVELS},
    {"num_samples", CL_IMAGE_NUM_SAMPLES},
    known<Image, &Image::parent>("buffer"),
    {"size", CL_MEM_SIZE},
    {"map_count", CL_MEM_MAP_COUNT},
    {"reference_count", CL_MEM_REFERENCE_COUNT},
};

// An image answers both as an image and as any memory object.
cl_int get_image_info(cl_mem image, cl_uint code, std::size_t size, void* value,
                      std::size_t* needed) {
    return (code >= CL_IMAGE_FORMAT ? clGetImageInfo : clGetMemObjectInfo)(image, code, size, value,
                                                                           needed);
}

Obj image_info(Tcl_Interp* interp, Image& image, OptionalKey key) {
    return answer_info(interp, image, image_keys, {"clGetImageInfo", get_image_info, image.get()},
                       key);
}

Table image_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<image_info>("info", "?key?"),
        close_method,
    };
    return methods;
}

constexpr Subcommand image_command_rows[] = {
    subcommand<create_image>("createImage",
                             "context flags format type width ?height? ?depth? ?-buffer buffer?"),
    subcommand<get_supported_formats>("getSupportedImageFormats", "context flags type"),
};

}  // namespace

const Table image_commands = image_command_rows;
const HandleKind Image::handle_kind{"cl-image", "image", image_methods};

Ref<Image> Image::around(const Ref<Context>& context, cl_mem_flags flags, Handle<cl_mem> memory) {
    constexpr std::string_view call = "clGetImageInfo";
    auto image = make_ref<Image>(context, flags, std::move(memory));
    const auto size = [&](cl_image_info key) {
        return query<std::size_t>(call, clGetImageInfo, image->get(), key);
    };
    image->type = query<cl_mem_object_type>("clGetMemObjectInfo", clGetMemObjectInfo, image->get(),
                                            CL_MEM_TYPE);
    image->format = query<cl_image_format>(call, clGetImageInfo, image->get(), CL_IMAGE_FORMAT);
    for (const Dimension& dimension : dimensions_of(image->type)) {
        image->extent.values[image->extent.count++] = size(dimension.size_key);
    }
    image->channel = storage_of(image->format.image_channel_data_type);
    image->channels = size(CL_IMAGE_ELEMENT_SIZE) / image->channel.size();
    return image;
}

Region Image::region(const Box& box) const {
    Region pixels{box.origin, box.region.padded(1)};
    pixels.origin[0] = (parent ? parent->region().origin[0] : 0) + box.origin[0] * pixel_size();
    pixels.size[0] *= pixel_size();
    return pixels;
}

Array Image::receptacle_for(const Sizes& region, Form form) const {
    Shape shape = region.shape();
    if (channels > 1) {
        shape.push_back(static_cast<std::int64_t>(channels));
    }
    const cl_channel_order order = format.image_channel_order;
    const bool ends_with_alpha = order == CL_RA || order == CL_RGBA || order == CL_BGRA;
    return receptacle(channel, shape, form).with_channels(channels > 1).with_alpha(ends_with_alpha);
}

}  // namespace pinion::tcl::opencl
