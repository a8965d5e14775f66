#pragma once

#include <list>
#include <memory>

#include "base/ref.hpp"

namespace pinion::compile {

/// The routines that one piece of a script has become, for different types of its variables.
template <class Variant>
class Variants : public Counted {
public:
    /// The first for which `binds` holds, from the latest used on; or null.
    template <class Binds>
    std::shared_ptr<Variant> find(const Binds& binds) {
        for (auto variant = all_.begin(); variant != all_.end(); ++variant) {
            if (binds(**variant)) {
                all_.splice(all_.begin(), all_, variant);
                return all_.front();
            }
        }
        return nullptr;
    }

    bool is_full() const { return all_.size() == most_variants; }

    void add(std::shared_ptr<Variant> variant) {
        if (is_full()) {
            all_.pop_back();
        }
        all_.push_front(std::move(variant));
    }

private:
    static constexpr std::size_t most_variants = 8;

    /// An interrupt's handler may drop one that is running.
    std::list<std::shared_ptr<Variant>> all_;
};

/// What `kept` holds, which is made on first use.
template <class Kept>
Kept& kept_in(Ref<Counted>& kept) {
    if (!kept) {
        kept = Ref<Counted>(new Kept);
    }
    return static_cast<Kept&>(*kept);
}

}  // namespace pinion::compile
