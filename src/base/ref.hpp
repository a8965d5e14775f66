#pragma once

#include <cstddef>
#include <utility>

namespace pinion {

/// Base of the objects that a Ref shares. Like a Tcl value, such an object belongs to one thread,
/// so its count is not atomic.
class Counted {
public:
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;

    std::size_t holders() const { return holders_; }

protected:
    Counted() = default;
    virtual ~Counted() = default;

private:
    template <class T>
    friend class Ref;

    std::size_t holders_ = 0;
};

/// Shared ownership of a Counted object.
template <class T>
class Ref {
public:
    Ref() = default;
    explicit Ref(T* object) : object_(object) {
        if (object_ != nullptr) {
            ++object_->holders_;
        }
    }
    Ref(const Ref& other) : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr && --object_->holders_ == 0) {
            destroy(object_);
        }
    }

    T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    // Out of line, because every copy of a Ref would otherwise carry the destructor.
    [[gnu::noinline]] static void destroy(Counted* object) { delete object; }

    T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> make_ref(Args&&... args) {
    return Ref<T>(new T(std::forward<Args>(args)...));
}

}  // namespace pinion
