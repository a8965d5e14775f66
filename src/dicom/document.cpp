// DICOM through DCMTK, with OpenJPEG for the one compression that it lacks.

#include "io/dicom/document.hpp"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcswap.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>

#include <array>
#include <limits>
#include <mutex>
#include <stdexcept>

#include "dicom/archived_tables.hpp"
#include "dicom/codestreams.hpp"
#include "dicom/stream.hpp"

namespace pinion {
namespace {

constexpr int deepest_sequence = 64;
/// Longer values are bulk data.
constexpr Uint32 longest_value = 1 << 14;

/// The JPEG decoder only logs that data is corrupt, and makes up the pixels.
class DamageListener final : public dcmtk::log4cplus::Appender {
public:
    static inline thread_local bool has_heard = false;

    ~DamageListener() override { destructorImpl(); }
    void close() override {}

private:
    void append(const dcmtk::log4cplus::spi::InternalLoggingEvent& event) override {
        const std::string_view message = event.getMessage().c_str();
        const bool is_harmless = message.find("extraneous bytes") != std::string_view::npos;
        has_heard = has_heard || (message.starts_with("Corrupt JPEG") && !is_harmless);
    }
};

void start_dcmtk() {
    OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
    use_archived_tables();
    auto jpeg_log = dcmtk::log4cplus::Logger::getInstance("dcmtk.dcmjpeg");
    jpeg_log.setLogLevel(OFLogger::WARN_LOG_LEVEL);
    jpeg_log.setAdditivity(false);
    jpeg_log.addAppender(dcmtk::log4cplus::SharedAppenderPtr(new DamageListener));
    dcmEnableUnknownVRConversion.set(OFTrue);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
}

void check(const OFCondition& outcome) {
    if (outcome == EC_MemoryExhausted) {
        throw std::bad_alloc();
    }
    if (outcome == EC_StreamNotifyClient || outcome == EC_InvalidStream ||
        outcome == EC_EndOfStream) {
        throw std::runtime_error("the file ends before its data does");
    }
    if (outcome.bad()) {
        throw std::runtime_error(outcome.text());
    }
}

/// DCMTK may be built with a string class of its own.
std::string plain_text(const OFString& text) {
    return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

bool is_lookup_table(const DcmTagKey& tag) {
    return tag == DCM_LUTData || tag == DCM_RedPaletteColorLookupTableData ||
           tag == DCM_GreenPaletteColorLookupTableData ||
           tag == DCM_BluePaletteColorLookupTableData;
}

bool is_bulk(const DcmVR& type) {
    constexpr std::array types{EVR_OB, EVR_OW, EVR_OF, EVR_OD, EVR_OL, EVR_OV, EVR_UN};
    return std::find(types.begin(), types.end(), type.getValidEVR()) != types.end();
}

void add_attributes(DicomItem& attributes, DcmItem& item, int depth) {
    if (depth > deepest_sequence) {
        throw std::length_error("sequences");
    }
    for (DcmObject* object = nullptr; (object = item.nextInContainer(object)) != nullptr;) {
        auto& element = static_cast<DcmElement&>(*object);
        DcmTag tag = element.getTag();
        if (tag.isPrivate() || tag.getElement() == 0) {
            continue;
        }
        DicomAttribute attribute{tag.getTagName()};
        OFString text;
        if (element.ident() == EVR_SQ) {
            for (DcmObject* inner = nullptr; (inner = element.nextInContainer(inner)) != nullptr;) {
                add_attributes(attribute.items.emplace_back(), static_cast<DcmItem&>(*inner),
                               depth + 1);
            }
        } else if (is_lookup_table(tag) && element.getLength() > 0) {
            attribute.table.resize(element.getLength());
            check(element.getPartialValue(attribute.table.data(), 0, attribute.table.size(),
                                          nullptr, EBO_LittleEndian));
        } else if (is_bulk(element.getVR()) || element.getLengthField() > longest_value ||
                   element.getOFStringArray(text).bad()) {
            continue;
        }
        attribute.text = plain_text(text);
        attributes.push_back(std::move(attribute));
    }
}

/// A private attribute lies in the block that its maker has reserved by name.
std::string siemens_header_in(DcmItem& data) {
    constexpr Uint16 group = 0x29;
    constexpr Uint16 image_header = 0x10;
    for (Uint16 block = 0x10; block < 0x20; ++block) {
        OFString maker;
        DcmElement* element = nullptr;
        if (data.findAndGetOFString({group, block}, maker).good() &&
            maker == "SIEMENS CSA HEADER" &&
            data.findAndGetElement(DcmTagKey(group, block << 8 | image_header), element).good() &&
            element->isLeaf()) {
            std::string bytes(element->getLength(), 0);
            return element->getPartialValue(bytes.data(), 0, bytes.size(), nullptr,
                                            EBO_LittleEndian)
                           .good()
                       ? bytes
                       : "";
        }
    }
    return {};
}

class Document final : public DicomDocument {
public:
    explicit Document(DicomBytes bytes) : bytes_(std::move(bytes)) {
        const OFCondition outcome = parse({&file_}, EXS_Unknown);
        syntax_ = data().getOriginalXfer();
        if (outcome.bad() && !parse_without_types()) {
            check(outcome);
        }
        find_pixels();
        OFString kind;
        if (data().findAndGetOFString(DCM_SOPClassUID, kind).bad()) {
            file_.getMetaInfo()->findAndGetOFString(DCM_MediaStorageSOPClassUID, kind);
        }
        is_of_other_class = !kind.empty() && !dcmIsImageStorageSOPClassUID(kind.c_str());
        if (data().tagExistsWithValue(DCM_SpecificCharacterSet)) {
            // Text that it can't convert stays as it is, which harms no pixel.
            data().convertToUTF8();
        }
        add_attributes(attributes, *file_.getMetaInfo(), 0);
        add_attributes(attributes, data(), 0);
        siemens_header = siemens_header_in(data());
    }

    void read_stored(std::uint64_t offset, std::span<std::byte> samples, int bits) override {
        // DCMTK would swap the bytes of each 16 bits, whatever the size of a sample.
        const E_ByteOrder order = bits > 8 ? DcmXfer(syntax_).getByteOrder() : EBO_LittleEndian;
        check(element_->getPartialValue(samples.data(), offset, samples.size(), nullptr, order));
        check(swapIfNecessary(gLocalByteOrder, order, samples.data(), samples.size(),
                              std::max(bits / 8, 1)));
    }

    void check_frame(std::int64_t frame, const DicomFrameLayout& layout) override {
        const std::uint64_t frame_bytes =
            layout.rows * layout.columns * layout.samples * layout.bits_allocated / 8;
        if (frame_bytes >= std::numeric_limits<Uint32>::max() || layout.bits_allocated < 8) {
            throw std::domain_error("compressed frames of 4 GiB, or of single bits");
        }
        const bool is_jpeg = (syntax_ >= EXS_JPEGProcess1 && syntax_ <= EXS_JPEGProcess14SV1) ||
                             syntax_ == EXS_JPEGLSLossless || syntax_ == EXS_JPEGLSLossy;
        if (!is_jpeg && !is_jpeg2000() && syntax_ != EXS_RLELossless) {
            throw std::domain_error(std::string("the compression ") +
                                    DcmXfer(syntax_).getXferName());
        }
        const std::vector<std::uint8_t> bytes = codestream(frame, layout);
        if (is_jpeg) {
            check_jpeg(bytes, layout);
        } else if (is_jpeg2000()) {
            check_jpeg2000(bytes, layout);
        } else {
            // A frame of RLE is one fragment.
            check_rle(Codestream(bytes).first(fragments_[frame_starts_[frame]]->getLength()),
                      layout);
        }
    }

    std::string decompress(std::int64_t frame, const DicomFrameLayout& layout,
                           std::span<std::byte> samples) override {
        OFString colours;
        if (is_jpeg2000()) {
            decode_jpeg2000(codestream(frame, layout), layout, samples);
            data().findAndGetOFString(DCM_PhotometricInterpretation, colours);
            return colours == "YBR_RCT" || colours == "YBR_ICT" ? "RGB" : plain_text(colours);
        }
        // DCMTK wants room for an even number of bytes.
        std::vector<std::byte> room(samples.size() + samples.size() % 2);
        Uint32 fragment = frame_starts_.at(frame);
        DamageListener::has_heard = false;
        check(static_cast<DcmPixelData*>(element_)->getUncompressedFrame(
            &data(), frame, fragment, room.data(), room.size(), colours));
        if (DamageListener::has_heard) {
            throw std::runtime_error("its JPEG is corrupt");
        }
        std::copy_n(room.begin(), samples.size(), samples.begin());
        for (Uint32 index = frame_starts_[frame]; index < frame_starts_[frame + 1]; ++index) {
            fragments_[index]->compact();
        }
        return plain_text(colours);
    }

private:
    DcmDataset& data() { return *file_.getDataset(); }

    bool is_jpeg2000() const {
        return syntax_ == EXS_JPEG2000 || syntax_ == EXS_JPEG2000LosslessOnly;
    }

    /// Reads parts that follow each other from the start of the file.
    OFCondition parse(std::initializer_list<DcmObject*> parts, E_TransferSyntax syntax) {
        ShallowStream stream(bytes_);
        OFCondition outcome = EC_Normal;
        for (DcmObject* part : parts) {
            part->transferInit();
            outcome = outcome.good() ? part->read(stream, part == &data() ? syntax : EXS_Unknown)
                                     : outcome;
            part->transferEnd();
        }
        if (stream.is_too_deep()) {
            throw std::length_error("sequences");
        }
        return outcome;
    }

    /// Some writers of compressed files leave out the types that such a file must have.
    bool parse_without_types() {
        file_.clear();
        DcmElement* element = nullptr;
        DcmPixelSequence* sequence = nullptr;
        if (!DcmXfer(syntax_).isEncapsulated() ||
            parse({file_.getMetaInfo(), &data()}, EXS_LittleEndianImplicit).bad() ||
            data().findAndGetElement(DCM_PixelData, element).bad() ||
            element->ident() != EVR_PixelData) {
            return false;
        }
        auto& pixel_data = static_cast<DcmPixelData&>(*element);
        if (pixel_data.getEncapsulatedRepresentation(EXS_LittleEndianImplicit, nullptr, sequence)
                .bad()) {
            return false;
        }
        pixel_data.putOriginalRepresentation(syntax_, nullptr, new DcmPixelSequence(*sequence));
        return true;
    }

    void find_pixels() {
        if (data().findAndGetElement(DCM_FloatPixelData, element_).good() ||
            data().findAndGetElement(DCM_DoubleFloatPixelData, element_).good()) {
            pixels = Pixels::reals;
        } else if (data().findAndGetElement(DCM_PixelData, element_).good()) {
            pixels = Pixels::integers;
        } else {
            return;
        }
        DcmPixelSequence* sequence = nullptr;
        if (element_->ident() != EVR_PixelData ||
            static_cast<DcmPixelData*>(element_)
                ->getEncapsulatedRepresentation(syntax_, nullptr, sequence)
                .bad()) {
            pixel_bytes =
                element_->getLengthField() == DCM_UndefinedLength ? 0 : element_->getLengthField();
            return;
        }
        pixels = Pixels::compressed;
        for (DcmObject* item = nullptr; (item = sequence->nextInContainer(item)) != nullptr;) {
            fragments_.push_back(static_cast<DcmPixelItem*>(item));
            pixel_bytes += item->getLength();
        }
        data().putAndInsertUint16(DCM_PlanarConfiguration, 0);
    }

    /// The first item is a table of offsets, which may be empty or wrong, and is not used.
    void find_frames(std::int64_t count) {
        const bool has_one_each = std::ssize(fragments_) == count + 1;
        std::vector<Uint32> starts;
        for (Uint32 index = 1; index < fragments_.size(); ++index) {
            std::array<std::uint8_t, 6> head{};
            if (index == 1 || has_one_each ||
                (count > 1 &&
                 fragments_[index]->getPartialValue(head.data(), 0, head.size()).good() &&
                 starts_frame(head))) {
                starts.push_back(index);
            }
        }
        if (std::ssize(starts) < count) {
            throw std::runtime_error("it has " + std::to_string(starts.size()) + " of its " +
                                     std::to_string(count) + " frames");
        }
        starts.push_back(fragments_.size());
        frame_starts_ = std::move(starts);
    }

    std::vector<std::uint8_t> codestream(std::int64_t frame, const DicomFrameLayout& layout) {
        if (frame_starts_.empty()) {
            find_frames(layout.frames);
        }
        std::vector<std::uint8_t> bytes;
        for (Uint32 index = frame_starts_[frame]; index < frame_starts_[frame + 1]; ++index) {
            const std::size_t start = bytes.size();
            if (const Uint32 length = fragments_[index]->getLength(); length > 0) {
                bytes.resize(start + length);
                check(fragments_[index]->getPartialValue(&bytes[start], 0, length));
            }
        }
        return bytes;
    }

    DicomBytes bytes_;
    DcmFileFormat file_;
    E_TransferSyntax syntax_ = EXS_Unknown;
    DcmElement* element_ = nullptr;
    std::vector<DcmPixelItem*> fragments_;
    /// The first fragment of each frame, and then the count of all.
    std::vector<Uint32> frame_starts_;
};

}  // namespace
}  // namespace pinion

__attribute__((visibility("default"))) pinion::DicomDocument* pinion_open_dicom(
    const pinion::DicomBytes& bytes) {
    static std::once_flag started;
    std::call_once(started, pinion::start_dcmtk);
    return new pinion::Document(bytes);
}
