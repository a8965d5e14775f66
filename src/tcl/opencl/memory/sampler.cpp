#include "tcl/opencl/memory/sampler.hpp"

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr Named addressing_modes[] = {
    {"none", CL_ADDRESS_NONE},
    {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
    {"clamp", CL_ADDRESS_CLAMP},
    {"repeat", CL_ADDRESS_REPEAT},
    {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT},
};

constexpr Named filter_modes[] = {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}};

Obj create_sampler(Tcl_Interp* interp, const Ref<Context>& context, const Options& options) {
    constexpr std::string_view call = "clCreateSampler";
    const bool is_normalized = options.get<bool>("-normalized").value_or(false);
    const auto addressing = static_cast<cl_addressing_mode>(
        choose(options.get<std::string_view>("-addressing").value_or("clamp_to_edge"),
               addressing_modes, "bad addressing mode"));
    const auto filter = static_cast<cl_filter_mode>(choose(
        options.get<std::string_view>("-filter").value_or("nearest"), filter_modes, "bad filter"));
    if (!is_normalized &&
        (addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT)) {
        throw driver_error(CL_INVALID_VALUE, call, "repeating needs -normalized 1");
    }
    for (const Ref<DeviceObject>& device : context->devices) {
        require_feature(device->value<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != 0, "a sampler",
                        device->info);
    }
    return new_handle<Sampler>(interp,
                               create(call, clCreateSampler, context->get(),
                                      static_cast<cl_bool>(is_normalized), addressing, filter),
                               context);
}

constexpr InfoKey sampler_keys[] = {
    known<Sampler, &Sampler::context>("context"),
    {"normalized_coords", CL_SAMPLER_NORMALIZED_COORDS},
    {"addressing_mode", CL_SAMPLER_ADDRESSING_MODE, As::word, addressing_modes},
    {"filter_mode", CL_SAMPLER_FILTER_MODE, As::word, filter_modes},
    {"reference_count", CL_SAMPLER_REFERENCE_COUNT},
};

Obj sampler_info(Tcl_Interp* interp, Sampler& sampler, OptionalKey key) {
    return answer_info(interp, sampler, sampler_keys,
                       {"clGetSamplerInfo", clGetSamplerInfo, sampler.sampler.get()}, key);
}

Table sampler_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<sampler_info>("info", "?key?"),
        close_method,
    };
    return methods;
}

constexpr Subcommand sampler_command_rows[] = {
    subcommand<create_sampler>("createSampler",
                               "context ?-normalized boolean? ?-addressing mode? ?-filter mode?"),
};

}  // namespace

const Table sampler_commands = sampler_command_rows;
const HandleKind Sampler::handle_kind{"cl-sampler", "sampler", sampler_methods};

}  // namespace pinion::tcl::opencl
