#pragma once

// Pinion's files as DCMTK's streams. Long values stay in the file until they are asked for.

#include <dcmtk/dcmdata/dcerror.h>
#include <dcmtk/dcmdata/dcistrma.h>

#include <algorithm>

#include "io/dicom/document.hpp"

namespace pinion {

class BytesProducer final : public DcmProducer {
public:
    BytesProducer(DicomBytes bytes, offile_off_t start)
        : bytes_(std::move(bytes)), position_(start) {}

    OFBool good() const override { return !has_failed_; }
    OFCondition status() const override { return has_failed_ ? EC_InvalidStream : EC_Normal; }
    OFBool eos() override { return avail() == 0; }
    offile_off_t avail() override { return static_cast<offile_off_t>(bytes_.size) - position_; }
    void putback(offile_off_t count) override { position_ -= count; }

    offile_off_t read(void* destination, offile_off_t count) override {
        const auto wanted = static_cast<std::size_t>(std::min(count, avail()));
        const std::size_t done = bytes_.read(position_, destination, wanted);
        has_failed_ = has_failed_ || done < wanted;
        return skip(static_cast<offile_off_t>(done));
    }

    offile_off_t skip(offile_off_t count) override {
        count = std::min(count, avail());
        position_ += count;
        return count;
    }

    void inflate_the_rest() {
        bytes_ = bytes_.inflated(position_);
        position_ = 0;
    }

    const DicomBytes& bytes() const { return bytes_; }
    offile_off_t position() const { return position_; }

private:
    DicomBytes bytes_;
    offile_off_t position_;
    bool has_failed_ = false;
};

class BytesStream : public DcmInputStream {
public:
    BytesStream(const DicomBytes& bytes, offile_off_t start)
        : DcmInputStream(&producer_), producer_(bytes, start) {}

    /// Through its own filter DCMTK can't see the end, and allocates whatever length a value
    /// claims.
    OFCondition installCompressionFilter(E_StreamCompression /*deflate*/) override {
        producer_.inflate_the_rest();
        return EC_Normal;
    }

    DcmInputStreamFactory* newFactory() const override { return new Factory(producer_); }

private:
    class Factory final : public DcmInputStreamFactory {
    public:
        explicit Factory(BytesProducer place) : place_(std::move(place)) {}

        DcmInputStream* create() const override {
            return new BytesStream(place_.bytes(), place_.position());
        }
        DcmInputStreamFactory* clone() const override { return new Factory(place_); }
        DcmInputStreamFactoryType ident() const override {
            return DFT_DcmInputTempFileStreamFactory;
        }

    private:
        BytesProducer place_;
    };

    BytesProducer producer_;
};

/// DCMTK parses sequences by recursion with no limit, so this fails before the stack runs out.
class ShallowStream final : public BytesStream {
public:
    explicit ShallowStream(const DicomBytes& bytes) : BytesStream(bytes, 0) {}

    bool is_too_deep() const { return is_too_deep_; }

    OFBool good() const override { return !is_too_deep_ && BytesStream::good(); }
    OFCondition status() const override {
        return is_too_deep_ ? EC_InvalidStream : BytesStream::status();
    }

    offile_off_t read(void* destination, offile_off_t count) override {
        constexpr std::intptr_t most_stack = 1 << 18;
        is_too_deep_ = is_too_deep_ || std::abs(top_ - stack_place()) > most_stack;
        return BytesStream::read(destination, count);
    }

private:
    static std::intptr_t stack_place() {
        return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
    }

    std::intptr_t top_ = stack_place();
    bool is_too_deep_ = false;
};

}  // namespace pinion
