#pragma once

// The ranks of an MPI job, and how they keep from waiting for each other in vain.
//
// MPI hangs or corrupts memory when ranks disagree about a call. So the ranks first `agree`: each
// tells all the others what it is calling, and with what form of array, or else that it has failed
// or is ending. All then draw the same conclusion. Data moves straight after an agreement, with
// nothing in between that can fail.

#include <vector>

#include "base/error.hpp"
#include "scale/slab.hpp"
#include "scale/transport.hpp"

namespace pinion::scale {

/// An error that every rank raises at once. Any other, in a collective call, must be announced.
struct SharedError : Error {
    explicit SharedError(const Error& error) : Error(error) {}
};

struct Envelope;

class World {
public:
    using Forms = std::vector<std::optional<ArrayForm>>;

    explicit World(std::unique_ptr<Transport> transport);
    ~World();

    Transport& transport() const { return *transport_; }
    int rank() const { return transport_->rank(); }
    int size() const { return transport_->size(); }

    /// Checks a rank from a user.
    int checked_rank(std::int64_t rank) const;

    /// A collective call is under way between these two, and may not start another. It may end
    /// itself after its last agreement, when the other ranks no longer listen for a failure.
    void begin_call();
    void end_call() { is_in_call_ = false; }
    bool is_in_call() const { return is_in_call_; }

    /// Waits for every rank, and gives the form that each has named. Throws a SharedError if any
    /// has failed, has ended, or is not making the same `call`.
    Forms agree(std::string_view call, const std::optional<ArrayForm>& form = {});

    /// Stands in for `agree`, on a rank that cannot go on with a collective call.
    void announce_failure(std::string_view message);

    /// Does not wait, unless very many earlier arrays are still on their way to that rank. Throws
    /// once this rank has learnt that the other has ended.
    void send(const Array& array, int rank);
    Array receive(int rank);

    /// Waits until every rank has called it. Meanwhile, those that wait for this one get an error.
    /// Gives the number of arrays that were sent to this rank and never received.
    std::size_t leave();

private:
    struct Peer;

    std::vector<Envelope> exchange(const Envelope& mine, std::string& failure);
    void post(const Envelope& envelope, std::optional<Array> contents, int rank);
    void release_parcels();
    const Envelope& next_envelope(int rank);

    std::unique_ptr<Transport> transport_;
    bool is_in_call_ = false;
    /// By rank, this one included.
    std::vector<Peer> peers_;
};

}  // namespace pinion::scale
