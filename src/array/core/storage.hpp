#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "array/core/scalar.hpp"
#include "base/ref.hpp"
#include "runtime/device.hpp"

namespace pinion {

class Array;
struct Node;

/// What a caller will do with a storage's elements.
enum class Access : std::uint8_t {
    read,
    /// Read and change them: other copies become stale.
    update,
    /// Set all of them: nothing is computed or moved first.
    replace,
};

/// The elements behind arrays. They are current on the host, on one device, or on both; or they
/// are deferred, and a node says how to compute them. They move only when asked for elsewhere.
class Storage final : public Counted {
public:
    /// Takes no memory until the elements are first replaced.
    Storage(DType type, std::int64_t count);
    Storage(DType type, std::int64_t count, std::unique_ptr<Node> node);
    ~Storage() override;

    DType type() const { return type_; }
    std::int64_t count() const { return count_; }
    std::size_t bytes() const { return static_cast<std::size_t>(count_) * size_of(type_); }

    /// Null unless the elements are deferred.
    const Node* node() const { return node_.get(); }

    /// Deferred elements are wanted when a variable will keep them. Any kernel that computes
    /// wanted elements on its way also stores them.
    bool is_wanted() const { return wanted_; }
    void set_wanted(bool wanted) { wanted_ = wanted; }

    /// Whether its integers may be meant as a mask: they were read from a list, which may have been
    /// a mask's text, or they are arithmetic on masks.
    bool may_be_mask() const { return may_be_mask_; }
    void set_may_be_mask(bool may_be_mask) { may_be_mask_ = may_be_mask; }

    /// Its place in the newest graph that it is in.
    std::uint32_t vertex() const { return vertex_; }
    void set_vertex(std::uint32_t vertex) { vertex_ = vertex; }

    /// Whether the elements went to a device only to take in a number that was pending there. Work
    /// on them is placed as if they were still on the host.
    bool is_visiting() const { return visiting_; }

    bool is_on_host() const { return on_host_; }
    /// The device that has the current elements, or null.
    Device* device() const { return on_device_ ? device_.get() : nullptr; }

    std::byte* host(Access access) {
        return on_host_ && (access == Access::read || !on_device_) ? host_ : bring_to_host(access);
    }
    cl_mem buffer(Device& device, Access access);

    /// Ends deferral with the elements that a kernel has put in `block`.
    void resolve(Device& device, Block block);

    /// Gives up the device's memory. Nothing may read the elements afterwards.
    Block surrender() {
        on_device_ = false;
        return std::move(device_block_);
    }

    /// These two move one element, not the whole array.
    Scalar read(std::int64_t position);
    void write(std::int64_t position, const Scalar& value);

    /// Counts the reading of one element, and gives whether a kernel should load it. Only the first
    /// few are loaded: a script that reads more is walking the array, which the host does faster.
    bool lends_element();

    /// Notes that this storage is `earlier` with one element changed.
    void continue_walk(const Storage& earlier);

private:
    std::byte* bring_to_host(Access access);
    void allocate_on_host();
    void compute_if_deferred(Access access, void (*compute)(const Array&));
    bool is_walk(std::size_t single_accesses) const;

    DType type_;
    bool on_host_ = false;
    bool on_device_ = false;
    bool wanted_ = false;
    bool may_be_mask_ = false;
    bool visiting_ = false;
    std::uint32_t vertex_ = 0;
    std::int64_t count_;
    /// Since a kernel last wrote the elements, and since one last used them.
    std::size_t single_reads_ = 0;
    std::size_t single_writes_ = 0;
    std::unique_ptr<Node> node_;

    Ref<Device> device_;
    Block device_block_;

    // The host's bytes are in one of three places, by size.
    std::byte* host_ = nullptr;
    Block pooled_bytes_;
    std::unique_ptr<std::byte[]> heap_bytes_;
    alignas(16) std::array<std::byte, 64> inline_bytes_;
};

}  // namespace pinion
