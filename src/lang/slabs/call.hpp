#pragma once

#include "lang/slabs/follow.hpp"

namespace pinion::slabs {

/// One call, as its rule sees it. The rule must take every argument that comes from the slab.
class Call {
public:
    Call(Tracker& tracker, std::string_view name, std::span<const Builtin::Parameter> parameters,
         const List& arguments, const Implementation& implementation);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    Tracker& tracker() const { return tracker_; }
    std::string_view name() const { return name_; }
    bool involves_slab() const { return !untaken_.empty(); }

    /// A Tcl list or dict that holds anything from the slab is a List here.
    const List& arguments() const { return arguments_; }

    bool has(std::string_view parameter) const;
    /// It is absent if the function has no such parameter.
    const Value& operator[](std::string_view parameter) const;

    template <class T>
    T get(std::string_view parameter) const {
        return detail::Parameter<T>::convert((*this)[parameter]);
    }

    /// The cut of an argument or of one of its items, if that is a part.
    std::optional<Cut> take_if_part(const Value& value);
    /// The same, where it must be one.
    Cut take_part(const Value& value);

    /// Takes a part, or its elements as a vector, and puts another array in its place.
    void replace(const Value& value, const Array& array);

    struct Extents {
        Shape shape;
        std::size_t cut_axis;
    };

    /// A shape of which one extent is the number of the slab's rows.
    Extents take_extents(const Value& value);

    void check_all_taken() const;

    /// Calls the implementation.
    Value run();

    /// The same, for one whose result has that cut.
    Value give(const Cut& cut) { return tracker_.note(name_, run().array(), cut); }

    /// `predicate` follows the function's name in the message.
    [[noreturn]] void refuse(std::string_view predicate) const;

private:
    bool open_lists(Value& value) const;
    void collect(Value& value);
    std::optional<Cut> take(const Value& value, Cut::Kind kind);
    [[noreturn]] void refuse_untaken() const;

    Tracker& tracker_;
    std::string_view name_;
    std::span<const Builtin::Parameter> parameters_;
    List arguments_;
    const Implementation& implementation_;

    struct Found {
        Value* value;
        Cut cut;
    };
    std::vector<Found> untaken_;
};

/// An operand of elementwise work.
struct Piece {
    Shape shape;
    std::optional<Cut> cut;
};

/// The cut of what `operation` makes of operands that broadcast. At least one must have a cut.
Cut line_up(Tracker& tracker, std::string_view operation, std::span<const Piece> pieces);

}  // namespace pinion::slabs
