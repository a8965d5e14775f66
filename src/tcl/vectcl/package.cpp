// The stand-in for VecTcl: `vectcl::vexpr`, `vectcl::vproc` and the ensemble `numarray`.

#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "base/error.hpp"
#include "lang/functions/triples.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/variable_update.hpp"
#include "tcl/packages.hpp"
#include "tcl/pinion/function_commands.hpp"
#include "tcl/pinion/scripts.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

// The words `?triples? value` that follow the variable's name.
struct Change {
    Change(Tcl_Obj* first, std::optional<Tcl_Obj*> second)
        : indices(second ? slices_from_triples(value_of(first)) : std::vector<Index>{}),
          value(array_of(second.value_or(first))) {}

    std::vector<Index> indices;
    Array value;
};

Obj assign_part(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* first, std::optional<Tcl_Obj*> second) {
    Change change(first, second);
    VariableUpdate variable(interp, name, change.indices);
    assign(variable.array(), std::move(change.indices), std::move(change.value));
    return variable.commit();
}

template <const Operation& Op>
Obj update_part(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* first, std::optional<Tcl_Obj*> second) {
    Change change(first, second);
    VariableUpdate variable(interp, name, change.indices);
    update(variable.array(), std::move(change.indices), Op, std::move(change.value));
    return variable.commit();
}

Obj divide_into_part(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* first,
                     std::optional<Tcl_Obj*> second) {
    const Change change(first, second);
    VariableUpdate variable(interp, name, change.indices);
    Array& array = variable.array();
    const Array part = second ? select(array, change.indices) : array;
    Array quotient =
        (change.value.is_scalar() ? change.value : broadcast_to(change.value, part.shape())) / part;
    assign(array, change.indices, std::move(quotient));
    return variable.commit();
}

Obj set_element(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* first_index, Tcl_Obj* second,
                Words rest) {
    std::vector<Index> indices{integer_of(first_index)};
    Tcl_Obj* value = second;
    for (Tcl_Obj* word : rest) {
        indices.emplace_back(integer_of(std::exchange(value, word)));
    }
    Array element = array_of(value);
    VariableUpdate variable(interp, name, indices);
    if (indices.size() != variable.array().rank()) {
        throw Error({"VALUE", "INDEX"}, "expected {} indices for shape {} but got {}",
                    variable.array().rank(), describe(variable.array().shape()), indices.size());
    }
    assign(variable.array(), std::move(indices), std::move(element));
    return variable.commit();
}

Obj info(Tcl_Obj* word) {
    // VecTcl's numbers for the types, in the order of DType.
    constexpr std::array<int, dtype_count> type_codes{0, 2, 4, 6, 1, 3, 5, 7, 9, 10, 11, 12, 13};
    const Array array = array_of(word);
    const auto size = static_cast<std::int64_t>(size_of(array.type()));
    Strides pitches = array.strides();
    for (std::int64_t& pitch : pitches) {
        pitch *= size;
    }
    return ListBuilder()
        .put("dimensions", make_array(vector_of(array.shape())))
        .put("offset", make_integer(array.offset() * size))
        .put("pitches", make_array(vector_of(pitches)))
        .put("canonical", result_of(array.is_dense()))
        .put("bufsize", result_of(std::max<std::size_t>(array.storage().bytes(), 1)))
        .put("refcount", result_of(std::max<std::size_t>(array.storage().holders() - 1, 1)))
        .put("type", result_of(type_codes[index_of(array.type())]))
        .list();
}

constexpr std::string_view change_usage = "varName ?triples? value";

constexpr Subcommand updates[] = {
    subcommand<assign_part>("=", change_usage),
    subcommand<update_part<op::add>>("+=", change_usage),
    subcommand<update_part<op::add>>(".+=", change_usage),
    subcommand<update_part<op::subtract>>("-=", change_usage),
    subcommand<update_part<op::subtract>>(".-=", change_usage),
    subcommand<update_part<op::multiply>>(".*=", change_usage),
    subcommand<update_part<op::divide>>("./=", change_usage),
    subcommand<divide_into_part>(".\\=", change_usage),
    subcommand<update_part<op::power>>(".^=", change_usage),
    subcommand<update_part<op::power>>(".**=", change_usage),
    subcommand<assign_part>("fastcopy", change_usage),
    subcommand<update_part<op::add>>("fastadd", change_usage),
};

// Inside ::numarray, commands of these names would hide Tcl's own from users' procs.
constexpr Subcommand kept_apart[] = {
    subcommand<set_element>("set", "varName index ?index ...? value"),
    subcommand<info>("info", "array"),
};

}  // namespace

void install_vectcl(Tcl_Interp* interp) {
    ListBuilder ensemble;
    const auto add_to_ensemble = [&](std::string_view space, std::string_view name) {
        const Obj command = make_text(fmt::format("{}::{}", space, name));
        ensemble.put(name, ListBuilder().add(command).list());
    };
    for (const Builtin& builtin : function_table().all()) {
        if (builtin.row().origin != Origin::pinion) {
            create_function_command(interp, "::numarray", builtin, vectcl_dialect);
        }
        if (builtin.row().origin == Origin::vectcl_subcommand) {
            add_to_ensemble("::numarray", builtin.row().name);
        }
    }
    const auto install = [&](std::string_view space, std::span<const Subcommand> table) {
        create_commands(interp, space, table);
        for (const Subcommand& row : table) {
            add_to_ensemble(space, row.name);
        }
    };
    install("::numarray", updates);
    install("::pinion::internal::numarray", kept_apart);

    Tcl_Namespace* home = Tcl_FindNamespace(interp, "::numarray", nullptr, TCL_GLOBAL_ONLY);
    Tcl_Command command = Tcl_CreateEnsemble(interp, "::numarray", home, 0);
    check_tcl(Tcl_SetEnsembleMappingDict(interp, command, ensemble.list().get()));
    install_script_commands(interp, vectcl_dialect);
}

}  // namespace pinion::tcl
