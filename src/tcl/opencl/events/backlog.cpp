#include "tcl/opencl/events/backlog.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "runtime/finish.hpp"
#include "tcl/opencl/events/event_loop.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t first_sweep = 16;

struct Loan {
    Handle<cl_event> event;
    Holdings holdings;
};

struct Backlog {
    std::unordered_set<Gate*> shut_gates;
    /// Several handles may stand for the queue of Pinion's arrays.
    std::unordered_multiset<cl_command_queue> queues;
    std::deque<Loan> loans;
    /// One long command at the front must not keep all that ended behind it.
    std::size_t next_sweep = first_sweep;
    bool has_exit_handler = false;
};

thread_local Backlog backlog;

void finish_everything(ClientData /*data*/) {
    backlog.has_exit_handler = false;
    if (in_forked_child()) {
        return;
    }
    for (Gate* gate : std::vector(backlog.shut_gates.begin(), backlog.shut_gates.end())) {
        gate->abandon();
    }
    if (any_gate_is_shut()) {
        return;
    }
    // Letting go of a mapping queues one more command.
    do {
        for (cl_command_queue queue : backlog.queues) {
            finish_queue(queue);
        }
        std::exchange(backlog.loans, {}).clear();
    } while (!backlog.loans.empty());
}

}  // namespace

Gate::Gate(Handle<cl_event> event) : event_(std::move(event)) {
    backlog.shut_gates.insert(this);
}

Gate::~Gate() {
    backlog.shut_gates.erase(this);
}

bool Gate::is_shut() noexcept {
    if (is_shut_ && is_abandoned_) {
        open(CL_COMPLETE);
    }
    return is_shut_;
}

cl_int Gate::open(cl_int status) noexcept {
    const cl_int answer = clSetUserEventStatus(event_.get(), status);
    if (answer == CL_SUCCESS) {
        is_shut_ = false;
        backlog.shut_gates.erase(this);
    }
    return answer;
}

void Gate::abandon() noexcept {
    is_abandoned_ = true;
    if (is_shut_) {
        open(CL_COMPLETE);
    }
}

bool Gates::any_shut() const {
    return std::any_of(gates_.begin(), gates_.end(),
                       [](const Ref<Gate>& gate) { return gate->is_shut(); });
}

void Gates::require_open(std::string_view call) const {
    if (any_shut()) {
        throw Error({"DEVICE", "DEADLOCK"},
                    "{} would wait for ever: the work is behind a user event that is not set",
                    call);
    }
}

void Gates::merge(const Gates& others) {
    std::erase_if(gates_, [](const Ref<Gate>& gate) { return !gate->is_shut(); });
    for (const Ref<Gate>& gate : others.gates_) {
        const auto is_same = [&](const Ref<Gate>& known) { return known.get() == gate.get(); };
        if (gate->is_shut() && std::none_of(gates_.begin(), gates_.end(), is_same)) {
            gates_.push_back(gate);
        }
    }
}

bool any_gate_is_shut() {
    return !backlog.shut_gates.empty();
}

QueueRecord::QueueRecord(cl_command_queue queue) : queue_(queue) {
    backlog.queues.insert(queue);
    if (!std::exchange(backlog.has_exit_handler, true)) {
        Tcl_CreateThreadExitHandler(finish_everything, nullptr);
    }
}

QueueRecord::~QueueRecord() {
    backlog.queues.erase(backlog.queues.find(queue_));
}

void hold_until(Handle<cl_event> event, Holdings holdings) {
    backlog.loans.push_back({std::move(event), std::move(holdings)});
}

void release_oldest() {
    if (backlog.loans.size() >= backlog.next_sweep) {
        release_ended();
    }
    while (!backlog.loans.empty() && has_ended(backlog.loans.front().event.get())) {
        // Moved out first, because what it holds may add a loan as it goes.
        const Loan ended = std::move(backlog.loans.front());
        backlog.loans.pop_front();
    }
}

void release_ended() {
    if (backlog.loans.empty()) {
        return;
    }
    for (Loan& loan : std::exchange(backlog.loans, {})) {
        if (!has_ended(loan.event.get())) {
            backlog.loans.push_back(std::move(loan));
        }
    }
    backlog.next_sweep = std::max(first_sweep, 2 * backlog.loans.size());
}

}  // namespace pinion::tcl::opencl
