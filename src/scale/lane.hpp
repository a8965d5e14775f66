#pragma once

#include <deque>
#include <functional>

#include "runtime/transfer.hpp"
#include "scale/slab.hpp"

namespace pinion::scale {

/// One device's share of a pipeline: the slabs that are on their way through it, oldest first.
/// Starting a slab only queues its upload, kernels and download, so those of neighbours overlap.
class Lane {
public:
    /// A slab's result, on the host once `end` is reached.
    struct Flight {
        Rows rows;
        Array room;
        Milestone end;
        /// The transfers read these.
        Array input;
        Array result;
    };

    using Compute = std::function<std::optional<Array>(const Array& slab)>;

    /// With null, slabs stay on the host.
    explicit Lane(Device* device) : device_(device) {}
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane();

    Device* device() const { return device_; }
    std::size_t load() const { return flights_.size(); }
    bool is_full() const;

    /// Reads the rows `wide`, and sends what `compute` makes of them to the sink's room for `rows`.
    /// The next slab is expected to have up to `next_bytes`. After a failure, the lane is as it
    /// was. Gives false if `compute` made nothing, so that the slab is done already.
    bool start(Source& source, Rows wide, const Compute& compute, Sink& sink, Rows rows,
               std::size_t next_bytes);

    /// These two need a load.
    const Flight& oldest() const { return flights_.front(); }
    void drop_oldest() { flights_.pop_front(); }

private:
    /// Device memory for a slab. The pool lends blocks that queued kernels have yet to use, so an
    /// upload from another queue must wait until those have left.
    struct Berth {
        Block block;
        Milestone vacated;
    };

    Berth reserve(std::size_t bytes) const;
    Array upload(const Array& input, std::size_t next_bytes);
    Milestone download(Array& result, const Array& room) const;

    Device* device_;
    Berth next_berth_;
    std::deque<Flight> flights_;
};

}  // namespace pinion::scale
