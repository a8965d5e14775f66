#pragma once

#include <tiffio.h>

#include <array>
#include <cstdio>
#include <exception>
#include <memory>

#include "base/error.hpp"

namespace pinion {

/// An open TIFF, whose bytes pass through a derived class. libtiff's messages come here, not to
/// the handlers that it shares with its other users in the process.
class TiffHandle {
public:
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return tiff_.get(); }

    /// Throws if the call before it did not succeed, or if a transfer has failed.
    void check(bool succeeded) const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (!succeeded) {
            throw error(has_complaint() ? complaint_.data() : "its structure is not valid");
        }
    }

    /// libtiff goes on after many of its errors, and some of its warnings mean lost pixels.
    bool has_complaint() const { return complaint_[0] != 0; }
    void forget_complaint() { complaint_[0] = 0; }

protected:
    TiffHandle() = default;
    ~TiffHandle() = default;

    /// Whether that succeeded.
    bool open(const char* mode) {
        const auto on_read = [](thandle_t self, void* bytes, tmsize_t count) {
            return of(self).transfer(count, [&] { of(self).read(bytes, count); });
        };
        const auto on_write = [](thandle_t self, void* bytes, tmsize_t count) {
            return of(self).transfer(count, [&] { of(self).write(bytes, count); });
        };
        const auto on_seek = [](thandle_t self, toff_t offset, int origin) {
            TiffHandle& handle = of(self);
            const toff_t start = origin == SEEK_CUR ? handle.position_ : 0;
            return handle.position_ = offset + (origin == SEEK_END ? handle.size() : start);
        };
        const auto on_close = [](thandle_t) { return 0; };
        const auto on_size = [](thandle_t self) { return of(self).size(); };

        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
            TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
        if (!options) {
            throw std::bad_alloc();
        }
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
        tiff_.reset(TIFFClientOpenExt("", mode, this, on_read, on_write, on_seek, on_close, on_size,
                                      nullptr, nullptr, options.get()));
        return tiff_ != nullptr;
    }

    /// Closing may write, so a writer does it while it is still whole.
    void close() { tiff_.reset(); }

    /// Where the next transfer starts.
    toff_t position() const { return position_; }

private:
    /// These two move all the bytes, or throw.
    virtual void read(void* bytes, std::size_t count) = 0;
    virtual void write(const void* bytes, std::size_t count) = 0;
    virtual toff_t size() const = 0;
    virtual Error error(std::string_view cause) const = 0;

    static TiffHandle& of(void* self) { return *static_cast<TiffHandle*>(self); }

    // An exception must not pass through libtiff, so it waits for `check`.
    template <class Action>
    tmsize_t transfer(tmsize_t count, const Action& action) noexcept {
        if (failure_) {
            return 0;
        }
        try {
            action();
        } catch (...) {
            failure_ = std::current_exception();
            return 0;
        }
        position_ += count;
        return count;
    }

    static int on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                        va_list arguments) {
        auto& complaint = of(self).complaint_;
        if (!of(self).has_complaint()) {
            std::vsnprintf(complaint.data(), complaint.size(), format, arguments);
        }
        return 1;
    }

    // The JPEG and fax decoders only warn of damage, and make up the pixels. A JPEG strip that is
    // too small leaves some unset; a tile may be so where it overhangs the page.
    static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                          va_list arguments) {
        const std::string_view source = module != nullptr ? module : "";
        const bool is_small_strip =
            std::string_view(format).starts_with("Improper JPEG strip") && TIFFIsTiled(tiff) == 0;
        const bool is_damage = source == "JPEGLib" || source.starts_with("Fax") || is_small_strip;
        return is_damage ? on_error(tiff, self, module, format, arguments) : 1;
    }

    toff_t position_ = 0;
    std::exception_ptr failure_;
    std::array<char, 200> complaint_{};
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace pinion
