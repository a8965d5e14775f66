#include "tcl/opencl/events/event_loop.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "tcl/core/encoding.hpp"

namespace pinion::tcl::opencl {
namespace {

// PoCL never calls back for a command that failed, so statuses are also polled.
constexpr int poll_milliseconds = 50;

// A driver may report an error for every work-item, while nobody serves the event loop.
constexpr std::size_t most_unread_messages = 1000;

struct Message {
    std::uintptr_t listener;
    std::string text;
};

/// What the drivers' threads may touch, under the mutex.
struct PostOffice {
    struct Mailbox {
        bool is_awake = false;
        std::vector<Message> messages;
    };

    std::mutex mutex;
    /// A thread has a mailbox only while it may be woken.
    std::map<Tcl_ThreadId, Mailbox> mailboxes;
    std::map<std::uintptr_t, Tcl_ThreadId> listeners;
    std::uintptr_t last_listener = 0;
};

PostOffice& post_office() {
    // Never destroyed, because a driver may call back while the process exits.
    static auto& office = *new PostOffice;
    return office;
}

struct Script {
    Tcl_Interp* interp = nullptr;
    Obj prefix;
};

struct Watcher {
    Script script;
    Handle<cl_event> event;
};

struct Delivery {
    Script script;
    Obj argument;
};

/// What one thread is waiting to hear of.
struct Subscriptions {
    std::vector<Watcher> watchers;
    std::map<std::uintptr_t, Script> listeners;
    std::deque<Delivery> due;
    Tcl_TimerToken timer = nullptr;
};

thread_local Subscriptions subscriptions;

template <void (*action)()>
Tcl_Event* new_tcl_event() {
    auto* event = reinterpret_cast<Tcl_Event*>(Tcl_Alloc(sizeof(Tcl_Event)));
    event->proc = [](Tcl_Event* /*event*/, int flags) {
        // `update idletasks` must not run these scripts.
        if ((flags & TCL_FILE_EVENTS) == 0) {
            return 0;
        }
        action();
        return 1;
    };
    return event;
}

void deliver_one() {
    if (subscriptions.due.empty()) {
        return;
    }
    const Delivery delivery = std::move(subscriptions.due.front());
    subscriptions.due.pop_front();

    Tcl_Interp* interp = delivery.script.interp;
    const Obj command = Tcl_DuplicateObj(delivery.script.prefix.get());
    Tcl_ListObjAppendElement(nullptr, command.get(), delivery.argument.get());
    Tcl_Preserve(interp);
    const int code = evaluate_script(interp, command.get(), TCL_EVAL_GLOBAL);
    if (code != TCL_OK && Tcl_InterpDeleted(interp) == 0) {
        Tcl_BackgroundException(interp, code);
    }
    Tcl_Release(interp);
}

// Each script is a Tcl event of its own, so that one may `vwait` for the next.
void schedule(const Script& script, std::string_view argument) {
    subscriptions.due.push_back({script, make_text_from_utf8(argument)});
    Tcl_QueueEvent(new_tcl_event<deliver_one>(), TCL_QUEUE_TAIL);
}

/// Nothing if the driver does not say.
std::optional<cl_int> status_of(cl_event event) noexcept {
    cl_int status = CL_QUEUED;
    const cl_int answer =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    return answer == CL_SUCCESS ? std::optional(status) : std::nullopt;
}

// Intel's CPU runtime calls a command complete though it failed, and admits that only to a wait.
cl_int confirmed(cl_int status, cl_event event) noexcept {
    constexpr cl_int failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return status == CL_COMPLETE && clWaitForEvents(1, &event) == failure ? failure : status;
}

// A driver that has stopped answering is reported too, or the script might wait for ever.
bool schedule_if_ended(const Script& script, cl_event event) {
    const std::optional<cl_int> status = status_of(event);
    if (status > CL_COMPLETE) {
        return false;
    }
    schedule(script, status && confirmed(*status, event) == CL_COMPLETE ? "complete" : "error");
    return true;
}

void poll_later();

void collect_news() {
    if (in_forked_child()) {
        return;
    }
    PostOffice::Mailbox mail;
    {
        PostOffice& office = post_office();
        const std::lock_guard lock(office.mutex);
        if (const auto found = office.mailboxes.find(Tcl_GetCurrentThread());
            found != office.mailboxes.end()) {
            std::swap(mail, found->second);
        }
    }
    for (const Message& message : mail.messages) {
        if (const auto found = subscriptions.listeners.find(message.listener);
            found != subscriptions.listeners.end()) {
            schedule(found->second, message.text);
        }
    }
    std::erase_if(subscriptions.watchers, [](const Watcher& watcher) {
        return schedule_if_ended(watcher.script, watcher.event.get());
    });
    poll_later();
}

void poll_later() {
    if (subscriptions.timer == nullptr && !subscriptions.watchers.empty()) {
        const auto poll = [](ClientData /*data*/) {
            subscriptions.timer = nullptr;
            collect_news();
        };
        subscriptions.timer = Tcl_CreateTimerHandler(poll_milliseconds, poll, nullptr);
    }
}

/// The caller holds the mutex, which keeps the thread from ending meanwhile.
PostOffice::Mailbox* wake(PostOffice& office, Tcl_ThreadId thread) {
    const auto found = office.mailboxes.find(thread);
    if (found == office.mailboxes.end()) {
        return nullptr;
    }
    if (!std::exchange(found->second.is_awake, true)) {
        Tcl_ThreadQueueEvent(thread, new_tcl_event<collect_news>(), TCL_QUEUE_TAIL);
        Tcl_ThreadAlert(thread);
    }
    return &found->second;
}

void CL_CALLBACK on_event_ended(cl_event /*event*/, cl_int /*status*/, void* thread) {
    PostOffice& office = post_office();
    const std::lock_guard lock(office.mutex);
    wake(office, static_cast<Tcl_ThreadId>(thread));
}

void forget_thread(ClientData /*data*/) {
    if (!in_forked_child()) {
        PostOffice& office = post_office();
        const std::lock_guard lock(office.mutex);
        office.mailboxes.erase(Tcl_GetCurrentThread());
    }
    Tcl_DeleteTimerHandler(subscriptions.timer);
    subscriptions = {};
}

void forget_interp(ClientData /*data*/, Tcl_Interp* interp) {
    const auto is_its = [&](const auto& entry) { return entry.script.interp == interp; };
    std::erase_if(subscriptions.watchers, is_its);
    std::erase_if(subscriptions.due, is_its);
    std::erase_if(subscriptions.listeners,
                  [&](const auto& entry) { return entry.second.interp == interp; });
}

/// Checks a command prefix, and arranges to forget it when its interpreter or thread goes.
Script subscribe(Tcl_Interp* interp, Tcl_Obj* prefix) {
    if (items_of(prefix).empty()) {
        throw Error({"VALUE", "EMPTY"}, "expected a command prefix but got an empty list");
    }
    Tcl_SetAssocData(interp, "pinion::opencl::scripts", forget_interp, nullptr);
    PostOffice& office = post_office();
    const std::lock_guard lock(office.mutex);
    if (office.mailboxes.try_emplace(Tcl_GetCurrentThread()).second) {
        Tcl_CreateThreadExitHandler(forget_thread, nullptr);
    }
    return {interp, prefix};
}

}  // namespace

std::string_view status_word(cl_event event) {
    const auto status =
        query<cl_int>("clGetEventInfo", clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    switch (confirmed(status, event)) {
        case CL_QUEUED:
            return "queued";
        case CL_SUBMITTED:
            return "submitted";
        case CL_RUNNING:
            return "running";
        case CL_COMPLETE:
            return "complete";
        default:
            return "error";
    }
}

bool has_ended(cl_event event) noexcept {
    return status_of(event).value_or(CL_QUEUED) <= CL_COMPLETE;
}

bool has_failed(cl_event event) noexcept {
    return confirmed(status_of(event).value_or(CL_QUEUED), event) < CL_COMPLETE;
}

void call_when_ended(Tcl_Interp* interp, cl_event event, Tcl_Obj* prefix) {
    const Script script = subscribe(interp, prefix);
    if (schedule_if_ended(script, event)) {
        return;
    }
    check(clSetEventCallback(event, CL_COMPLETE, on_event_ended, Tcl_GetCurrentThread()),
          "clSetEventCallback");
    subscriptions.watchers.push_back({script, Handle<cl_event>::share(event)});
    poll_later();
}

ErrorListener::ErrorListener(Tcl_Interp* interp, Tcl_Obj* prefix) {
    Script script = subscribe(interp, prefix);
    PostOffice& office = post_office();
    const std::lock_guard lock(office.mutex);
    number_ = ++office.last_listener;
    office.listeners.emplace(number_, Tcl_GetCurrentThread());
    subscriptions.listeners.emplace(number_, std::move(script));
}

ErrorListener::~ErrorListener() {
    subscriptions.listeners.erase(number_);
    if (!in_forked_child()) {
        PostOffice& office = post_office();
        const std::lock_guard lock(office.mutex);
        office.listeners.erase(number_);
    }
}

void CL_CALLBACK ErrorListener::notify(const char* message, const void* details,
                                       std::size_t /*size*/, void* token) {
    // Oclgrind passes the token in the place of the details.
    const auto number = reinterpret_cast<std::uintptr_t>(token != nullptr ? token : details);
    PostOffice& office = post_office();
    const std::lock_guard lock(office.mutex);
    const auto listener = office.listeners.find(number);
    PostOffice::Mailbox* mailbox =
        listener != office.listeners.end() ? wake(office, listener->second) : nullptr;
    if (mailbox != nullptr && mailbox->messages.size() < most_unread_messages) {
        mailbox->messages.push_back({number, message != nullptr ? message : ""});
    }
}

void* ErrorListener::token() const {
    // A number, unlike an address, is never used again.
    return reinterpret_cast<void*>(number_);
}

}  // namespace pinion::tcl::opencl
