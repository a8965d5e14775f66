#include "scale/world.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "array/core/placement.hpp"
#include "base/bounds.hpp"

namespace pinion::scale {

/// What a rank says before any elements move. The ranks of a job have one byte order.
struct Envelope {
    enum class Kind : std::uint8_t { call, failure, farewell };

    Kind kind = Kind::call;
    DType type = DType::boolean;
    bool has_channels = false;
    bool has_alpha = false;
    /// That of an array that is sent.
    Mark mark = Mark::none;
    /// It is 0 if there is no array.
    std::uint8_t axes = 0;
    std::uint32_t message_bytes = 0;
    std::array<char, 80> call{};
    std::array<std::int64_t, max_rank> extents{};

    static Envelope about(std::string_view name, const std::optional<ArrayForm>& form) {
        Envelope envelope;
        name.copy(envelope.call.data(), envelope.call.size() - 1);
        if (form) {
            envelope.type = form->type;
            envelope.has_channels = form->has_channels;
            envelope.has_alpha = form->has_alpha;
            envelope.axes = static_cast<std::uint8_t>(form->shape.size());
            std::copy(form->shape.begin(), form->shape.end(), envelope.extents.begin());
        }
        return envelope;
    }

    std::optional<ArrayForm> form() const {
        if (axes == 0) {
            return std::nullopt;
        }
        Shape shape = Shape::filled(axes, 0);
        std::copy_n(extents.begin(), axes, shape.begin());
        return ArrayForm{type, shape, has_channels, has_alpha};
    }
};

/// The requests come last, so that they end before what they read is freed.
struct Parcel {
    Envelope envelope;
    std::optional<Array> contents;
    std::unique_ptr<Request> envelope_request;
    std::unique_ptr<Request> contents_request;

    bool has_left() const {
        return envelope_request->has_ended() && (!contents || contents_request->has_ended());
    }
};

namespace {

// Each holds its array, so a sender that runs far ahead must be held back.
constexpr std::size_t most_parcels = 1024;

constexpr std::size_t longest_message = 4096;

/// The lowest rank whose envelope is of that kind, or -1.
int first_of(const std::vector<Envelope>& all, Envelope::Kind kind) {
    const auto found = std::find_if(
        all.begin(), all.end(), [&](const Envelope& envelope) { return envelope.kind == kind; });
    return found != all.end() ? static_cast<int>(found - all.begin()) : -1;
}

// A rank that waited for itself would wait for ever.
void require_other(const World& world, int rank) {
    if (rank == world.rank()) {
        throw Error({"VALUE", "RANGE"}, "bad rank \"{}\": must be another than this one", rank);
    }
}

}  // namespace

struct World::Peer {
    std::deque<Parcel> outbox;
    /// An envelope that has come, and whose array has not been taken.
    std::optional<Envelope> inbox;
    std::byte departure_byte{};
    /// Ends when the rank leaves. Its farewell would not do, since that waits behind unread mail.
    std::unique_ptr<Request> departure;

    bool has_ended() const { return departure->has_ended(); }
};

World::World(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)), peers_(static_cast<std::size_t>(size())) {
    for (int other = 0; other < size(); ++other) {
        Peer& peer = peers_[other];
        peer.departure = transport_->receive(&peer.departure_byte, 1, other, Channel::departure);
    }
}

World::~World() = default;

int World::checked_rank(std::int64_t rank) const {
    check_between("rank", rank, 0, size() - 1);
    return static_cast<int>(rank);
}

// Ranks have unequal numbers of slabs, so their inner calls would not pair up. Worse, only some
// would go on to announce the failure, and all later calls would be out of step by one.
void World::begin_call() {
    if (std::exchange(is_in_call_, true)) {
        throw Error({"MPI", "NESTED"}, "can't make a collective call inside another");
    }
}

// `failure` holds this rank's message, if it has one, and gets that of the first rank that has.
std::vector<Envelope> World::exchange(const Envelope& mine, std::string& failure) {
    release_parcels();
    std::vector<Envelope> all(peers_.size());
    transport_->all_gather(&mine, all.data(), sizeof(Envelope));
    if (const int failed = first_of(all, Envelope::Kind::failure); failed >= 0) {
        failure.resize(all[failed].message_bytes);
        transport_->broadcast(failure.data(), failure.size(), failed);
    }
    return all;
}

World::Forms World::agree(std::string_view call, const std::optional<ArrayForm>& form) {
    std::string failure;
    const std::vector<Envelope> all = exchange(Envelope::about(call, form), failure);
    if (const int failed = first_of(all, Envelope::Kind::failure); failed >= 0) {
        throw SharedError(Error({"MPI", "FAILED"}, "rank {} failed: {}", failed, failure));
    }
    if (const int ended = first_of(all, Envelope::Kind::farewell); ended >= 0) {
        throw SharedError(
            Error({"MPI", "ENDED"}, "rank {} has ended without calling {}", ended, quote(call)));
    }
    Forms forms;
    for (const Envelope& envelope : all) {
        if (envelope.call != all[0].call) {
            throw SharedError(Error({"MPI", "MISMATCH"},
                                    R"(the ranks disagree: rank 0 called "{}", and rank {} "{}")",
                                    all[0].call.data(), forms.size(), envelope.call.data()));
        }
        forms.push_back(envelope.form());
    }
    return forms;
}

void World::announce_failure(std::string_view message) {
    std::string failure(message.substr(0, longest_message));
    exchange({.kind = Envelope::Kind::failure,
              .message_bytes = static_cast<std::uint32_t>(failure.size())},
             failure);
}

void World::post(const Envelope& envelope, std::optional<Array> contents, int rank) {
    Parcel& parcel = peers_[rank].outbox.emplace_back();
    parcel.envelope = envelope;
    parcel.contents = std::move(contents);
    parcel.envelope_request =
        transport_->send(&parcel.envelope, sizeof(Envelope), rank, Channel::mail);
    if (parcel.contents) {
        parcel.contents_request = transport_->send(parcel.contents->host_bytes(),
                                                   parcel.contents->bytes(), rank, Channel::mail);
    }
}

void World::release_parcels() {
    for (Peer& peer : peers_) {
        while (!peer.outbox.empty() && peer.outbox.front().has_left()) {
            peer.outbox.pop_front();
        }
    }
}

// Holding the array makes any change to it copy it first, so there is no need to wait.
void World::send(const Array& array, int rank) {
    require_other(*this, rank);
    const Array contents = dense_on_host(array);
    const Peer& peer = peers_[rank];
    do {
        release_parcels();
        if (peer.has_ended()) {
            throw Error({"MPI", "ENDED"}, "rank {} has ended, and receives no more arrays", rank);
        }
    } while (peer.outbox.size() >= most_parcels);
    Envelope envelope = Envelope::about("send", ArrayForm::of(array));
    envelope.mark = array.mark();
    post(envelope, contents, rank);
}

const Envelope& World::next_envelope(int rank) {
    std::optional<Envelope>& envelope = peers_[rank].inbox;
    if (!envelope) {
        transport_->receive(&envelope.emplace(), sizeof(Envelope), rank, Channel::mail);
    }
    return *envelope;
}

// The envelope stays if memory runs out, so that the script can try again.
Array World::receive(int rank) {
    require_other(*this, rank);
    const std::optional<ArrayForm> form = next_envelope(rank).form();
    if (!form) {
        throw Error({"MPI", "ENDED"}, "rank {} has ended without sending another array", rank);
    }
    Array array = host_array(*form).with_mark(next_envelope(rank).mark);
    transport_->receive(array.writable_host_bytes(), array.bytes(), rank, Channel::mail);
    peers_[rank].inbox.reset();
    return array;
}

std::size_t World::leave() {
    const Envelope farewell{.kind = Envelope::Kind::farewell};
    const std::byte departure{};
    std::vector<std::unique_ptr<Request>> departures;
    for (int other = 0; other < size(); ++other) {
        post(farewell, std::nullopt, other);
        departures.push_back(transport_->send(&departure, 1, other, Channel::departure));
    }
    const auto is_leaving = [](const Envelope& one) {
        return one.kind == Envelope::Kind::farewell;
    };
    for (bool all_leave = false; !all_leave;) {
        std::string failure;
        const std::vector<Envelope> all = exchange(farewell, failure);
        all_leave = std::all_of(all.begin(), all.end(), is_leaving);
    }
    // MPI cannot end while a message is on its way.
    std::size_t unread = 0;
    for (int other = 0; other < size(); ++other) {
        for (; !is_leaving(next_envelope(other)); ++unread) {
            receive(other);
        }
    }
    peers_.clear();
    return unread;
}

}  // namespace pinion::scale
