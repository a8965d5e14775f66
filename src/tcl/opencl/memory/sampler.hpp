#pragma once

#include "tcl/opencl/platform/context.hpp"

namespace pinion::tcl::opencl {

struct Sampler final : Object {
    static const HandleKind handle_kind;

    Sampler(Handle<cl_sampler> owned, Ref<Context> its_context)
        : Object(handle_kind), context(std::move(its_context)), sampler(std::move(owned)) {}

    Ref<Context> context;
    Handle<cl_sampler> sampler;
};

}  // namespace pinion::tcl::opencl
