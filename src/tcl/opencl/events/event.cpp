#include "tcl/opencl/events/event.hpp"

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr Named command_types[] = {
    {"ndrange_kernel", CL_COMMAND_NDRANGE_KERNEL},
    {"task", CL_COMMAND_TASK},
    {"native_kernel", CL_COMMAND_NATIVE_KERNEL},
    {"read_buffer", CL_COMMAND_READ_BUFFER},
    {"write_buffer", CL_COMMAND_WRITE_BUFFER},
    {"copy_buffer", CL_COMMAND_COPY_BUFFER},
    {"read_image", CL_COMMAND_READ_IMAGE},
    {"write_image", CL_COMMAND_WRITE_IMAGE},
    {"copy_image", CL_COMMAND_COPY_IMAGE},
    {"copy_image_to_buffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER},
    {"copy_buffer_to_image", CL_COMMAND_COPY_BUFFER_TO_IMAGE},
    {"map_buffer", CL_COMMAND_MAP_BUFFER},
    {"map_image", CL_COMMAND_MAP_IMAGE},
    {"unmap_mem_object", CL_COMMAND_UNMAP_MEM_OBJECT},
    {"marker", CL_COMMAND_MARKER},
    {"acquire_gl_objects", CL_COMMAND_ACQUIRE_GL_OBJECTS},
    {"release_gl_objects", CL_COMMAND_RELEASE_GL_OBJECTS},
    {"read_buffer_rect", CL_COMMAND_READ_BUFFER_RECT},
    {"write_buffer_rect", CL_COMMAND_WRITE_BUFFER_RECT},
    {"copy_buffer_rect", CL_COMMAND_COPY_BUFFER_RECT},
    {"user", CL_COMMAND_USER},
    {"barrier", CL_COMMAND_BARRIER},
    {"migrate_mem_objects", CL_COMMAND_MIGRATE_MEM_OBJECTS},
    {"fill_buffer", CL_COMMAND_FILL_BUFFER},
    {"fill_image", CL_COMMAND_FILL_IMAGE},
    {"svm_free", CL_COMMAND_SVM_FREE},
    {"svm_memcpy", CL_COMMAND_SVM_MEMCPY},
    {"svm_memfill", CL_COMMAND_SVM_MEMFILL},
    {"svm_map", CL_COMMAND_SVM_MAP},
    {"svm_unmap", CL_COMMAND_SVM_UNMAP},
    {"svm_migrate_mem", CL_COMMAND_SVM_MIGRATE_MEM},
};

std::string_view status(const Event& event) {
    return status_word(event.get());
}

constexpr InfoKey event_keys[] = {
    known<Event, &Event::context>("context"),
    known<Event, &Event::queue>("command_queue"),
    {"command_type", CL_EVENT_COMMAND_TYPE, As::word, command_types},
    known<Event, status>("command_execution_status"),
    {"reference_count", CL_EVENT_REFERENCE_COUNT},
};

constexpr InfoKey profiling_keys[] = {
    {"queued", CL_PROFILING_COMMAND_QUEUED},     {"submit", CL_PROFILING_COMMAND_SUBMIT},
    {"start", CL_PROFILING_COMMAND_START},       {"end", CL_PROFILING_COMMAND_END},
    {"complete", CL_PROFILING_COMMAND_COMPLETE},
};

void wait(Event& event) {
    constexpr std::string_view call = "clWaitForEvents";
    cl_event waited = event.get();
    if (!has_ended(waited)) {
        event.gates.require_open(call);
    }
    const cl_int refusal = clWaitForEvents(1, &waited);
    release_oldest();
    if (status(event) == "error") {
        throw driver_error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, call,
                           "the command, or an event that it waited for, has failed");
    }
    check(refusal, call);
}

void wait_for_events(const std::vector<Ref<Event>>& events) {
    for (const Ref<Event>& event : events) {
        wait(*event);
    }
}

Obj result(Tcl_Interp* interp, Event& event) {
    wait(event);
    return event.outcome ? event.outcome(interp) : Obj();
}

std::string_view event_status(Event& event) {
    return status(event);
}

void on_complete(Tcl_Interp* interp, Event& event, Tcl_Obj* prefix) {
    call_when_ended(interp, event.get(), prefix);
}

Obj event_info(Tcl_Interp* interp, Event& event, OptionalKey key) {
    return answer_info(interp, event, event_keys, {"clGetEventInfo", clGetEventInfo, event.get()},
                       key);
}

Obj profiling_info(Tcl_Interp* interp, Event& event, OptionalKey key) {
    constexpr std::string_view call = "clGetEventProfilingInfo";
    if (!event.queue ||
        (query<cl_command_queue_properties>("clGetCommandQueueInfo", clGetCommandQueueInfo,
                                            event.queue->get(), CL_QUEUE_PROPERTIES) &
         CL_QUEUE_PROFILING_ENABLE) == 0) {
        throw driver_error(CL_PROFILING_INFO_NOT_AVAILABLE, call,
                           "the event is not of a queue made with -profiling 1");
    }
    wait(event);
    return answer_info(interp, event, profiling_keys, {call, clGetEventProfilingInfo, event.get()},
                       key);
}

void set_status(Event& event, std::string_view word) {
    constexpr std::string_view call = "clSetUserEventStatus";
    static constexpr Named statuses[] = {{"complete", 0}, {"error", 1}};
    const bool fails = choose(word, statuses, "bad status") != 0;
    if (!event.own_gate) {
        throw driver_error(CL_INVALID_EVENT, call, "only a user event can be set");
    }
    if (!event.own_gate->is_shut()) {
        throw driver_error(CL_INVALID_OPERATION, call, "the event is set already");
    }
    check(event.own_gate->open(fails ? -1 : CL_COMPLETE), call);
}

Obj create_user_event(Tcl_Interp* interp, const Ref<Context>& context) {
    const auto event =
        make_ref<Event>(create("clCreateUserEvent", clCreateUserEvent, context->get()), context);
    event->own_gate = make_ref<Gate>(event->event);
    event->gates.add(event->own_gate);
    return event->handle(interp);
}

Table event_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<wait>("wait", ""),
        subcommand<result>("result", ""),
        subcommand<event_status>("status", ""),
        subcommand<on_complete>("onComplete", "prefix"),
        subcommand<set_status>("setStatus", "status"),
        subcommand<event_info>("info", "?key?"),
        subcommand<profiling_info>("profilingInfo", "?key?"),
        close_method,
    };
    return methods;
}

constexpr Subcommand event_command_rows[] = {
    subcommand<create_user_event>("createUserEvent", "context"),
    subcommand<wait_for_events>("waitForEvents", "events"),
};

}  // namespace

const Table event_commands = event_command_rows;
const HandleKind Event::handle_kind{"cl-event", "event", event_methods};

// Nothing could set a user event from now on, and queued work completes whatever is closed.
void Event::on_close() noexcept {
    if (own_gate) {
        own_gate->abandon();
    }
}

}  // namespace pinion::tcl::opencl
