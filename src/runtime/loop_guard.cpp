#include "runtime/loop_guard.hpp"

#include <sstream>

#include "runtime/loop_guard.cl.hpp"
#include "runtime/postponed_checks.hpp"

namespace pinion {
namespace {

struct ReportWords {
    cl_int passes = 2;
    cl_int was_cut = 0;
};

constexpr std::string_view head_end = ") {";
constexpr std::string_view guarded_head_end =
    ", global int* loop_report) {\n"
    "#define return return report_short_loops(loop_report)";
constexpr std::string_view guarded_body_end =
    "return;\n"
    "#undef return\n"
    "}";

bool starts_kernel(std::string_view line) {
    const std::string_view word = line.substr(0, line.find(' '));
    return word == "kernel" || word.ends_with("KERNEL");
}

}  // namespace

std::string with_loop_guards(const std::string& program) {
    std::string guarded(loop_guard_cl.text);
    std::istringstream lines(program);
    enum class Place : std::uint8_t { outside, head, body } place = Place::outside;
    for (std::string line; std::getline(lines, line);) {
        if (place == Place::outside && starts_kernel(line)) {
            place = Place::head;
        }
        if (place == Place::head && line.ends_with(head_end)) {
            line.replace(line.size() - head_end.size(), head_end.size(), guarded_head_end);
            place = Place::body;
        } else if (place == Place::body && line == "}") {
            line = guarded_body_end;
            place = Place::outside;
        }
        guarded.append(line).append("\n");
    }
    return guarded;
}

LoopReport::LoopReport(cl_context context) {
    ReportWords words;
    buffer_ = create("clCreateBuffer", clCreateBuffer, context, cl_mem_flags{CL_MEM_COPY_HOST_PTR},
                     sizeof(words), &words);
}

void LoopReport::await(Device& device, cl_command_queue queue, const Kernel& kernel) const {
    const WorkCheck verdict = [buffer = buffer_, queue, &info = device.info(),
                               name = kernel.name]() -> std::optional<Error> {
        ReportWords words;
        check(clEnqueueReadBuffer(queue, buffer.get(), CL_TRUE, 0, sizeof(words), &words, 0,
                                  nullptr, nullptr),
              "clEnqueueReadBuffer");
        if (words.was_cut == 0) {
            return std::nullopt;
        }
        return Error({"DEVICE", "FEATURE"},
                     "{} can't run long loops, and has cut one short in the kernel {}: use another "
                     "device, or the host",
                     info.name, name);
    };
    std::optional<Error> fault;
    try {
        fault = verdict();
    } catch (const Error&) {
        postpone_check(device, verdict);
    }
    if (fault) {
        throw Error(*fault);
    }
}

}  // namespace pinion
