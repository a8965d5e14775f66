// The module that pinion::mpi loads, and the only code that calls MPI.

#include "scale/transport.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <vector>

namespace pinion::scale {
namespace {

// MPI 3 counts in an int, so long data goes in pieces. These are long enough to move at full speed,
// and bound the scratch memory of a reduction.
constexpr std::size_t piece_bytes = std::size_t{1} << 24;

/// Calls `action(offset, bytes)` for each piece.
template <class Action>
void for_each_piece(std::size_t bytes, const Action& action) {
    for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
        action(offset, static_cast<int>(std::min(piece_bytes, bytes - offset)));
    }
}

class Pieces final : public Request {
public:
    ~Pieces() override { MPI_Waitall(count(), requests_.data(), MPI_STATUSES_IGNORE); }

    bool has_ended() override {
        int ended = 0;
        MPI_Testall(count(), requests_.data(), &ended, MPI_STATUSES_IGNORE);
        return ended != 0;
    }

    MPI_Request* add() { return &requests_.emplace_back(MPI_REQUEST_NULL); }

private:
    int count() const { return static_cast<int>(requests_.size()); }

    std::vector<MPI_Request> requests_;
};

// MPI passes no context to an operation's function.
Combine current_combine = nullptr;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature
void combine_elements(void* operand, void* result, int* count, MPI_Datatype* /*type*/) {
    const std::array<const void*, 2> operands{operand, result};
    current_combine(result, operands.data(), static_cast<std::size_t>(*count));
}

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        MPI_Initialized(&was_started_);
        if (was_started_ == 0) {
            // Drivers have threads of their own, which never call MPI.
            int provided = 0;
            MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        }
        // Of its own, so that no message of another library in the process is taken for one of
        // ours.
        MPI_Comm_dup(MPI_COMM_WORLD, &world_);
        MPI_Comm_set_errhandler(world_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm_rank(world_, &rank_);
        MPI_Comm_size(world_, &size_);

        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(world_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &node_rank_);
        MPI_Comm_free(&node);
        MPI_Op_create(combine_elements, 1, &combination_);
    }

    ~MpiTransport() override {
        if (was_started_ == 0) {
            MPI_Op_free(&combination_);
            MPI_Comm_free(&world_);
            MPI_Finalize();
        }
    }

    int rank() const override { return rank_; }
    int size() const override { return size_; }
    int node_rank() const override { return node_rank_; }

    std::unique_ptr<Request> send(const void* from, std::size_t bytes, int rank,
                                  Channel channel) override {
        auto pieces = std::make_unique<Pieces>();
        for_each_piece(bytes, [&](std::size_t offset, int length) {
            MPI_Isend(static_cast<const char*>(from) + offset, length, MPI_BYTE, rank,
                      static_cast<int>(channel), world_, pieces->add());
        });
        return pieces;
    }

    std::unique_ptr<Request> receive(void* to, std::size_t bytes, int rank,
                                     Channel channel) override {
        auto pieces = std::make_unique<Pieces>();
        for_each_piece(bytes, [&](std::size_t offset, int length) {
            MPI_Irecv(static_cast<char*>(to) + offset, length, MPI_BYTE, rank,
                      static_cast<int>(channel), world_, pieces->add());
        });
        return pieces;
    }

    void all_gather(const void* mine, void* all, std::size_t bytes) override {
        const int length = static_cast<int>(bytes);
        MPI_Allgather(mine, length, MPI_BYTE, all, length, MPI_BYTE, world_);
    }

    void broadcast(void* data, std::size_t bytes, int root) override {
        for_each_piece(bytes, [&](std::size_t offset, int length) {
            MPI_Bcast(static_cast<char*>(data) + offset, length, MPI_BYTE, root, world_);
        });
    }

    void all_reduce(void* data, std::size_t count, std::size_t element_size,
                    Combine combine) override {
        const int size = static_cast<int>(element_size);
        MPI_Datatype element = MPI_DATATYPE_NULL;
        MPI_Type_contiguous(size, MPI_BYTE, &element);
        MPI_Type_commit(&element);
        current_combine = combine;
        for_each_piece(count * element_size, [&](std::size_t offset, int length) {
            MPI_Allreduce(MPI_IN_PLACE, static_cast<char*>(data) + offset, length / size, element,
                          combination_, world_);
        });
        MPI_Type_free(&element);
    }

private:
    int was_started_ = 0;
    MPI_Comm world_ = MPI_COMM_NULL;
    MPI_Op combination_ = MPI_OP_NULL;
    int rank_ = 0;
    int size_ = 1;
    int node_rank_ = 0;
};

}  // namespace
}  // namespace pinion::scale

extern "C" [[gnu::visibility("default")]] pinion::scale::Transport* pinion_start_mpi() {
    return new pinion::scale::MpiTransport;
}
