#include "base/file.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "base/system.hpp"
#include "base/system_files.hpp"

namespace pinion {
namespace {

/// With its last slash.
std::string folder_of(const std::string& path) {
    return path_string(system_path(path).remove_filename());
}

/// The name in `folder` that `take` succeeded with; empty if it failed for another reason than
/// that a name is in use.
template <class Take>
std::string take_free_name(const std::string& folder, const Take& take) {
    static std::atomic<unsigned> serial = 0;
    // Another machine that shares the folder may have a process of the same number.
    do {
        std::string name = fmt::format("{}.pinion-{}-{}.part", folder, process_id(), serial++);
        if (take(name)) {
            return name;
        }
    } while (errno == EEXIST);
    return {};
}

}  // namespace

Error file_error(std::string_view action, const std::string& path) {
    const int cause = errno;
    return Error({"FILE", cause == ENOENT ? "MISSING" : "ACCESS"}, "couldn't {} \"{}\": {}", action,
                 path, std::strerror(cause));
}

File open_for_reading(const std::string& path) {
    File file(open_existing_file(path));
    if (!file) {
        throw file_error("open", path);
    }
    return file;
}

std::string read_file(const std::string& path) {
    const File file = open_for_reading(path);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get()) != 0) {
        throw file_error("read", path);
    }
    return bytes;
}

AtomicFile::AtomicFile(std::string path, Draft draft)
    : path_(std::move(path)), target_(follow_links(path_)) {
    // Asking by the path as it was given lets the system refuse a link that it would not follow.
    check(may_write(path_));
    std::error_code ignored;
    const std::filesystem::file_status older =
        std::filesystem::status(system_path(target_), ignored);
    is_beside_target_ = !std::filesystem::is_other(older) && start_draft(folder_of(target_), draft);
    if (is_beside_target_) {
        // A private file's successor is private from its first byte.
        prepare_successor(draft_.get(), target_);
        return;
    }
    // Writing to a file that exists takes no right to its folder.
    check(std::filesystem::exists(older));
    if (draft == Draft::nameless) {
        draft_.reset(create_scratch_file());
    } else if (start_draft(path_string(std::filesystem::temp_directory_path(ignored) / ""),
                           draft)) {
        std::filesystem::permissions(system_path(draft_path_), std::filesystem::perms::owner_all,
                                     ignored);
    }
    check(draft_ != nullptr);
}

AtomicFile::~AtomicFile() {
    draft_.reset();
    if (!draft_path_.empty()) {
        std::error_code ignored;
        std::filesystem::remove(system_path(draft_path_), ignored);
    }
}

void AtomicFile::write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size());
}

void AtomicFile::commit() {
    check(std::ferror(stream()) == 0 && std::fflush(stream()) == 0);
    // The older file may have changed during a long job.
    check(may_write(target_));
    if (!is_beside_target_ || !prepare_successor(stream(), target_) || !put_draft_in_place()) {
        copy_draft();
    }
}

void AtomicFile::check(bool succeeded) const {
    if (!succeeded) {
        throw file_error("write", path_);
    }
}

bool AtomicFile::start_draft(const std::string& folder, Draft draft) {
    draft_.reset(draft == Draft::nameless ? create_nameless_file(folder) : nullptr);
    if (!draft_) {
        draft_path_ = take_free_name(folder, [this](const std::string& name) {
            draft_.reset(create_new_file(name));
            return draft_ != nullptr;
        });
    }
    return draft_ != nullptr;
}

bool AtomicFile::put_draft_in_place() {
    if (draft_path_.empty()) {
        if (name_file(stream(), target_)) {
            return true;
        }
        // Only a file with a name can replace another.
        draft_path_ = take_free_name(folder_of(target_), [this](const std::string& name) {
            return name_file(stream(), name);
        });
        if (draft_path_.empty()) {
            return false;
        }
    }
    check(std::fclose(draft_.release()) == 0);
    if (replace_file(draft_path_, target_)) {
        draft_path_.clear();
        return true;
    }
    // The older file may be mounted on its name, as in a container.
    draft_ = open_for_reading(draft_path_);
    return false;
}

void AtomicFile::copy_draft() {
    File target(open_emptied_file(target_, regular_file_size(stream()).value_or(0)));
    check(target && seek_file(stream(), 0));
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream())) {
        check(std::fwrite(block.data(), 1, count, target.get()) == count);
    }
    check(std::ferror(stream()) == 0 && std::fclose(target.release()) == 0);
}

}  // namespace pinion
