#include "tcl/opencl/program/signature.hpp"

#include <algorithm>

#include "tcl/kernel/checks/tokens.hpp"
#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {
namespace {

Obj list_of(const Parameter& parameter) {
    return ListBuilder()
        .add(make_text(parameter.name))
        .add(make_text(parameter.type_name))
        .add(make_unsigned(parameter.address))
        .add(make_unsigned(parameter.access))
        .add(make_unsigned(parameter.qualifiers))
        .list();
}

Words fields_of(Tcl_Obj* list, std::size_t count) {
    const Words fields = items_of(list);
    if (fields.size() != count) {
        throw driver_error(CL_INVALID_BINARY, "clCreateProgramWithBinary",
                           "the binary is of another version of Pinion");
    }
    return fields;
}

Parameter parameter_of(Tcl_Obj* list) {
    const Words fields = fields_of(list, 5);
    return {std::string(text_of(fields[0])), std::string(text_of(fields[1])),
            static_cast<cl_uint>(integer_of(fields[2])),
            static_cast<cl_uint>(integer_of(fields[3])),
            static_cast<cl_ulong>(integer_of(fields[4]))};
}

}  // namespace

Parameter::Role Parameter::role() const {
    if (address == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        return Role::local;
    }
    if (type_name.ends_with('*')) {
        return Role::pointer;
    }
    if (type_name == "sampler_t" || type_name == sampler_alias) {
        return Role::sampler;
    }
    if (find_builtin_type(type_name)) {
        return Role::value;
    }
    // The qualifiers tell even where the type's name is an alias.
    if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY || access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
        access == CL_KERNEL_ARG_ACCESS_READ_WRITE) {
        return Role::image;
    }
    return address == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Role::value : Role::pointer;
}

std::string_view Parameter::element_name() const {
    const std::string_view text = type_name;
    return text.substr(0, text.find_last_not_of("* ") + 1);
}

bool Parameter::is_read_only() const {
    return address == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
           (access == CL_KERNEL_ARG_ACCESS_READ_ONLY && role() == Role::image) ||
           (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
}

std::optional<Signature> query_signature(cl_kernel kernel) {
    constexpr std::string_view call = "clGetKernelArgInfo";
    Signature signature(
        query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    try {
        cl_uint index = 0;
        for (Parameter& parameter : signature) {
            const auto ask = [&](cl_kernel_arg_info key, std::size_t size, void* value,
                                 std::size_t* needed) {
                return clGetKernelArgInfo(kernel, index, key, size, value, needed);
            };
            parameter = {query_text(call, ask, CL_KERNEL_ARG_NAME),
                         query_text(call, ask, CL_KERNEL_ARG_TYPE_NAME),
                         query<cl_uint>(call, ask, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                         query<cl_uint>(call, ask, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                         query<cl_ulong>(call, ask, CL_KERNEL_ARG_TYPE_QUALIFIER)};
            ++index;
        }
    } catch (const Error& error) {
        if (is_shortage(error)) {
            throw;
        }
        return std::nullopt;
    }
    return signature;
}

void mark_sampler_aliases(Signature& signature, std::string_view source) {
    if (source.find("sampler_t") == std::string_view::npos) {
        return;
    }
    std::vector<Token> tokens = tokens_of(source);
    std::erase(tokens, "const");
    for (Parameter& parameter : signature) {
        const std::array<std::string_view, 3> alias{"typedef", "sampler_t", parameter.type_name};
        if (std::search(tokens.begin(), tokens.end(), alias.begin(), alias.end()) != tokens.end()) {
            parameter.type_name = sampler_alias;
        }
    }
}

// A Tcl list of the log and the signatures, which has no zero byte; then a zero, and the code.
std::string Binary::serialize() const {
    ListBuilder kernels;
    for (const auto& [name, signature] : signatures) {
        ListBuilder parameters;
        for (const Parameter& parameter : signature) {
            parameters.add(list_of(parameter));
        }
        kernels.add(ListBuilder().put(name, parameters.list()).list());
    }
    const Obj header = ListBuilder().put(log, kernels.list()).list();
    return std::string(text_of(header.get())) + '\0' + code;
}

Binary Binary::parse(std::string_view serialized) {
    const std::size_t end = serialized.find('\0');
    const Obj header = make_text(serialized.substr(0, end));
    const Words fields = fields_of(header.get(), 2);
    Binary binary{std::string(serialized.substr(end + 1)), std::string(text_of(fields[0]))};
    for (Tcl_Obj* entry : items_of(fields[1])) {
        const Words kernel = fields_of(entry, 2);
        Signature& signature = binary.signatures[std::string(text_of(kernel[0]))];
        for (Tcl_Obj* parameter : items_of(kernel[1])) {
            signature.push_back(parameter_of(parameter));
        }
    }
    return binary;
}

}  // namespace pinion::tcl::opencl
