#include "tcl/opencl/handle.hpp"

#include <unordered_map>

namespace pinion::tcl::opencl {
namespace {

std::string unused_name(Tcl_Interp* interp, const HandleKind& kind) {
    thread_local std::unordered_map<const HandleKind*, std::uint64_t> counts;
    std::string name;
    do {
        name = fmt::format("::{}{}", kind.prefix, counts[&kind]++);
    } while (Tcl_FindCommand(interp, name.c_str(), nullptr, 0) != nullptr);
    return name;
}

bool has_resolved_command(const Tcl_Obj* word) {
    static const Tcl_ObjType* const command_name = Tcl_GetObjType("cmdName");
    return word->typePtr == command_name;
}

}  // namespace

Obj Object::handle(Tcl_Interp* interp) {
    if (command_ == nullptr) {
        command_ = Tcl_CreateObjCommand(interp, unused_name(interp, kind_).c_str(), run_method,
                                        this, forget_command);
        if (command_ == nullptr) {
            throw Error({"USAGE"}, "cannot make a handle in an interpreter that is being deleted");
        }
        self_ = Ref<Object>(this);
    }
    const Obj full_name = Tcl_NewObj();
    Tcl_GetCommandFullName(interp, command_, full_name.get());
    const std::string_view name = text_of(full_name.get());
    return name.rfind("::") == 0 ? make_text(name.substr(2)) : full_name;
}

void Object::close(Tcl_Interp* interp) {
    if (command_ != nullptr) {
        Tcl_DeleteCommandFromToken(interp, command_);
    }
}

int Object::run_method(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    if (in_forked_child()) {
        return guard(interp, check_not_forked);
    }
    // The method may delete the command.
    const Ref<Object> object(static_cast<Object*>(data));
    return run_subcommand(interp, object->methods_, {words, static_cast<std::size_t>(count)},
                          object.get());
}

void Object::forget_command(ClientData data) {
    const Ref<Object> object = std::move(static_cast<Object*>(data)->self_);
    object->command_ = nullptr;
    if (!in_forked_child()) {
        object->on_close();
    }
}

Object* Object::behind(Tcl_Command command) {
    Tcl_CmdInfo info;
    if (Tcl_GetCommandInfoFromToken(command, &info) == 0 || info.objProc != run_method) {
        return nullptr;
    }
    check_not_forked();
    return static_cast<Object*>(info.objClientData);
}

Object* Object::find(Tcl_Interp* interp, Tcl_Obj* word) {
    // Tcl remembers the command in the word, at the cost of whatever the word was before.
    if (!has_resolved_command(word) &&
        (!is_text(word) || Tcl_FindCommand(interp, Tcl_GetString(word), nullptr, 0) == nullptr)) {
        return nullptr;
    }
    return behind(Tcl_GetCommandFromObj(interp, word));
}

Object& Object::require(Tcl_Interp* interp, Tcl_Obj* word, const HandleKind& kind) {
    refuse_large_array(word, {"VALUE", "HANDLE"}, kind.noun);
    Object* object = behind(Tcl_GetCommandFromObj(interp, word));
    if (object != nullptr && &object->kind_ == &kind) {
        return *object;
    }
    constexpr std::size_t longest_name = 60;
    const std::string_view name = text_of(word);
    const std::string cause =
        object != nullptr ? fmt::format(": its kind is {}", object->kind_.noun) : "";
    throw Error({"VALUE", "HANDLE"}, "invalid {} handle {}{}", kind.noun,
                name.size() > longest_name ? quote(name) : std::string(name), cause);
}

std::vector<Obj> handle_words(Tcl_Interp* interp, Tcl_Obj* list) {
    if (Object::find(interp, list) != nullptr) {
        return {list};
    }
    const Words words = items_of(list);
    return {words.begin(), words.end()};
}

std::int64_t close_handle(Tcl_Interp* interp, Object& object) {
    object.close(interp);
    return 0;
}

}  // namespace pinion::tcl::opencl
