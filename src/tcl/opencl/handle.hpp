#pragma once

// OpenCL objects as Tcl commands.
//
// An object has at most one command, its handle. Objects hold what they depend on, so handles may
// close in any order; an object that outlives its handle gets a new one if a script asks for it.

#include "base/ref.hpp"
#include "runtime/opencl.hpp"
#include "tcl/core/command.hpp"

namespace pinion::tcl::opencl {

using Table = std::span<const Subcommand>;

struct HandleKind {
    /// Its handles are this, followed by a number.
    std::string_view prefix;
    /// Its name in messages.
    std::string_view noun;
    Table (*methods)();
};

class Object : public Counted, public Receiver {
public:
    const HandleKind& kind() const { return kind_; }

    /// The name of the object's handle, which is created if there is none.
    Obj handle(Tcl_Interp* interp);

    /// Deletes the handle.
    void close(Tcl_Interp* interp);

    /// The object whose handle `word` names, or null. Makes no text of an array or a list.
    static Object* find(Tcl_Interp* interp, Tcl_Obj* word);

    /// The same, but anything other than a handle of `kind` is an error.
    static Object& require(Tcl_Interp* interp, Tcl_Obj* word, const HandleKind& kind);

protected:
    explicit Object(const HandleKind& kind) : kind_(kind), methods_(kind.methods()) {}

    /// Called when the handle goes, however that happens.
    virtual void on_close() noexcept {}

private:
    static int run_method(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words);
    static void forget_command(ClientData data);
    static Object* behind(Tcl_Command command);

    const HandleKind& kind_;
    Table methods_;
    Tcl_Command command_ = nullptr;
    /// The handle's own reference.
    Ref<Object> self_;
};

template <class T>
Ref<T> object_of(Tcl_Interp* interp, Tcl_Obj* word) {
    return Ref<T>(&static_cast<T&>(Object::require(interp, word, T::handle_kind)));
}

/// The words of a list of handles. One handle counts as a list, whatever its name.
std::vector<Obj> handle_words(Tcl_Interp* interp, Tcl_Obj* list);

template <class T>
std::vector<Ref<T>> objects_of(Tcl_Interp* interp, Tcl_Obj* list) {
    std::vector<Ref<T>> objects;
    for (const Obj& word : handle_words(interp, list)) {
        objects.push_back(object_of<T>(interp, word.get()));
    }
    return objects;
}

template <class T, class... Args>
Obj new_handle(Tcl_Interp* interp, Args&&... args) {
    return make_ref<T>(std::forward<Args>(args)...)->handle(interp);
}

std::int64_t close_handle(Tcl_Interp* interp, Object& object);

inline constexpr Subcommand close_method = subcommand<close_handle>("close", "").senior();

}  // namespace pinion::tcl::opencl

namespace pinion::tcl {

template <class T>
struct Argument<Ref<T>> {
    static Ref<T> from(Tcl_Interp* interp, Tcl_Obj* word) {
        return opencl::object_of<T>(interp, word);
    }
};

template <class T>
struct Argument<std::vector<Ref<T>>> {
    static std::vector<Ref<T>> from(Tcl_Interp* interp, Tcl_Obj* word) {
        return opencl::objects_of<T>(interp, word);
    }
};

}  // namespace pinion::tcl
