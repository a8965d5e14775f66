#include "runtime/vetting.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "runtime/program_cache.hpp"

namespace pinion {
namespace {

std::atomic<Examiner> family_examiner = nullptr;
thread_local std::function<void(std::string_view)> family_observer;

Finding examine_once(const DeviceInfo& device, std::string_view family) {
    // The schedule and float64 choose among a family's kernels.
    const std::string subject = fmt::format("self-test of {}: {} {}", family,
                                            device.prefers_cpu_schedule, device.has_float64);
    const std::string key = cache_key(device, subject, "");
    if (load_cached(key) == subject) {
        return {Finding::Kind::right};
    }
    Finding finding = family_examiner.load()(device, family);
    if (finding.kind == Finding::Kind::right || finding.kind == Finding::Kind::unused) {
        store_cached(key, subject);
    }
    return finding;
}

}  // namespace

void set_examiner(Examiner examiner) {
    family_examiner = examiner;
}

void vet(const DeviceInfo& device, std::string_view family) {
    if (family_observer) {
        family_observer(family);
        return;
    }
    if (device.driver.is_tested || family_examiner == nullptr) {
        return;
    }
    static std::mutex mutex;
    static auto& findings = *new std::map<std::pair<cl_device_id, std::string>, Finding>;
    const std::lock_guard lock(mutex);
    const std::pair subject{device.id, std::string(family)};
    auto found = findings.find(subject);
    if (found == findings.end()) {
        Finding finding = examine_once(device, family);
        if (finding.kind == Finding::Kind::unchecked) {
            throw Error({"DEVICE", "FAULT"},
                        "couldn't check the kernels of {} on the untested driver of {}; "
                        "PINION_SELFTEST=0 uses them unchecked{}",
                        family, device.name, finding.details);
        }
        found = findings.emplace(subject, std::move(finding)).first;
    }
    if (found->second.kind == Finding::Kind::wrong) {
        throw Error({"DEVICE", "FAULT"},
                    "the driver of {} gives wrong results in the kernels of {}: use another "
                    "device, or the host, and please report what pinion::selftest prints{}",
                    device.name, family, found->second.details);
    }
}

void observe_families(std::function<void(std::string_view)> observer) {
    family_observer = std::move(observer);
}

}  // namespace pinion
