#pragma once

// All that Pinion asks of MPI. A module of its own implements this, so that nothing else links MPI.
// It knows only bytes, takes any number of them, and reports no failure: MPI ends the whole job.

#include <cstddef>
#include <memory>

namespace pinion::scale {

/// A message on its way. Its destructor waits until the bytes are free to use.
class Request {
public:
    virtual ~Request() = default;
    virtual bool has_ended() = 0;
};

/// Messages from one rank to another keep their order within a channel.
enum class Channel : int { mail, collective, to_previous, to_next, departure };

/// Sets `count` elements of `result`, from as many of each of two operands.
using Combine = void (*)(void* result, const void* const* operands, std::size_t count);

/// Making it starts MPI, and its destructor ends MPI, for which every rank must get there.
class Transport {
public:
    virtual ~Transport() = default;

    virtual int rank() const = 0;
    virtual int size() const = 0;
    /// The rank among those on this machine.
    virtual int node_rank() const = 0;

    virtual std::unique_ptr<Request> send(const void* from, std::size_t bytes, int rank,
                                          Channel channel) = 0;
    virtual std::unique_ptr<Request> receive(void* to, std::size_t bytes, int rank,
                                             Channel channel) = 0;

    /// `all` gets the few `bytes` of each rank in turn.
    virtual void all_gather(const void* mine, void* all, std::size_t bytes) = 0;
    virtual void broadcast(void* data, std::size_t bytes, int root) = 0;
    /// Replaces the elements with those of all the ranks, combined in any order.
    virtual void all_reduce(void* data, std::size_t count, std::size_t element_size,
                            Combine combine) = 0;
};

/// The module's one function, which may be called once.
using StartTransport = Transport* (*)();
inline constexpr const char* start_transport_symbol = "pinion_start_mpi";

}  // namespace pinion::scale
