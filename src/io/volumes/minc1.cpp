// netCDF's classic header is three lists: of dimensions, of attributes and of variables. Its
// library would make up the samples of a file that is cut short, and takes some paths for
// addresses.

#include "array/shape/create.hpp"
#include "io/scan/fields.hpp"
#include "io/scan/raw_source.hpp"
#include "io/volumes/minc_file.hpp"

namespace pinion {
namespace {

constexpr std::size_t in_whole_words(std::size_t bytes) {
    return (bytes + 3) / 4 * 4;
}

class NetcdfHeader {
public:
    explicit NetcdfHeader(InputFile& file) : file_(file) {}

    MincFile read() {
        const bool has_long_offsets = Fields::read(file_, 4).bytes[3] == 2;
        records_ = word();
        for (std::int64_t left = list_size(dimension_list); left > 0; --left) {
            std::string dimension = name();
            dimensions_.emplace_back(std::move(dimension), word());
        }
        MincFile minc{attributes()};
        std::vector<std::pair<MincVariable*, Stored>> places;
        for (std::int64_t left = list_size(variable_list); left > 0; --left) {
            MincVariable& variable = minc.variables[name()];
            places.emplace_back(&variable, read_variable(variable, has_long_offsets));
        }
        for (const auto& [variable, stored] : places) {
            variable->open = [&file = file_, place = stored, step = record_step_] {
                return open_variable(file, place, step);
            };
        }
        return minc;
    }

private:
    enum List : std::uint8_t { dimension_list = 10, variable_list = 11, attribute_list = 12 };
    static constexpr std::int64_t text_code = 2;

    struct Stored {
        ArrayForm form;
        std::size_t start;
        /// Whether it has a part in each record, beside the parts of others.
        bool has_records;
    };

    static std::unique_ptr<ImageSource> open_variable(InputFile& file, const Stored& stored,
                                                      std::size_t record_step) {
        const Shape& shape = stored.form.shape;
        const std::int64_t count = stored.has_records ? shape[0] : 1;
        if (shape.contains(0) || (count > 1 && record_step > file.size() / (count - 1))) {
            throw file.read_error();
        }
        // A record may be far smaller than its run.
        decoded_bytes(DType::uint8, {count - 1, sizeof(RawRun)});
        std::vector<RawRun> runs;
        runs.reserve(count);
        for (std::int64_t record = 0; record < count; ++record) {
            runs.push_back({stored.start + record * record_step, shape.product() / count,
                            stored.form.type, true});
        }
        return open_raw_image(file, ImageInfo::plain("MINC", stored.form), std::move(runs));
    }

    std::int64_t word() { return Fields::read(file_, 4).at<std::uint32_t>(0); }

    Fields padded(std::size_t bytes) { return Fields::read(file_, in_whole_words(bytes)); }

    std::string name() {
        constexpr std::int64_t longest_name = 256;
        const std::int64_t length = word();
        if (length > longest_name) {
            throw damaged_file("MINC", fmt::format("it claims a name of {} letters", length));
        }
        return padded(length).text(0, length);
    }

    std::int64_t list_size(List kind) {
        const std::int64_t found = word();
        const std::int64_t size = word();
        if (found != kind && (found != 0 || size != 0)) {
            throw damaged_file("MINC", "its netCDF header is not valid");
        }
        return size;
    }

    static DType type_of(std::int64_t code) {
        constexpr std::array types{DType::int8,  DType::uint8,   DType::int16,
                                   DType::int32, DType::float32, DType::float64};
        if (code < 1 || code > std::ssize(types)) {
            throw damaged_file("MINC", fmt::format("netCDF has no type {}", code));
        }
        return types[code - 1];
    }

    Members attributes() {
        Members members;
        for (std::int64_t left = list_size(attribute_list); left > 0; --left) {
            const std::string key = name();
            const std::int64_t code = word();
            const std::int64_t count = word();
            const Fields values = padded(count * size_of(type_of(code)));
            if (code == text_code) {
                members.push_back({key, values.text(0, count)});
                continue;
            }
            const Array numbers = from_memory(values.bytes.data(), type_of(code), {count});
            if (host_is_little_endian) {
                swap_byte_order(numbers);
            }
            members.push_back({key, numbers});
        }
        return members;
    }

    Stored read_variable(MincVariable& variable, bool has_long_offsets) {
        variable = {};
        Stored stored{};
        Shape& shape = stored.form.shape;
        for (std::int64_t left = word(); left > 0; --left) {
            const std::int64_t index = word();
            if (index >= std::ssize(dimensions_)) {
                throw damaged_file("MINC", "a variable has a dimension that the file lacks");
            }
            const auto& [dimension, extent] = dimensions_[index];
            stored.has_records = stored.has_records || (shape.empty() && extent == 0);
            shape.push_back(shape.empty() && extent == 0 ? records_ : extent);
            variable.dimensions.push_back(dimension);
        }
        if (shape.empty()) {
            shape = {1};
        }
        checked_size(shape);
        variable.attributes = attributes();

        // netCDF has only integers with a sign, and MINC says what they stand for.
        DType& type = stored.form.type = type_of(word());
        const std::string sign = variable.text("signtype");
        if (is_exact(type)) {
            type =
                integer_type(size_of(type), sign.empty() ? size_of(type) > 1 : sign != "unsigned");
        }
        // The stated size has only 32 bits.
        word();
        const auto high = static_cast<std::size_t>(has_long_offsets ? word() : 0);
        stored.start = std::min(high << 32 | static_cast<std::size_t>(word()), file_.size());
        if (stored.has_records && records_ > 0) {
            // The records of a single variable are not padded.
            const std::size_t bytes =
                std::min<std::uint64_t>(shape.product() / records_ * size_of(type), file_.size());
            record_step_ =
                record_step_ == 0 ? bytes : in_whole_words(record_step_) + in_whole_words(bytes);
        }
        return stored;
    }

    InputFile& file_;
    std::int64_t records_ = 0;
    std::size_t record_step_ = 0;
    /// With their extents, of which 0 stands for the number of records.
    std::vector<std::pair<std::string, std::int64_t>> dimensions_;
};

}  // namespace

MincFile read_minc1(InputFile& file) {
    file.allow_seeking();
    return NetcdfHeader(file).read();
}

}  // namespace pinion
