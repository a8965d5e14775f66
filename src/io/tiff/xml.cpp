#include "io/tiff/xml.hpp"

#include <expat.h>

#include "base/optional_library.hpp"
#include "base/scope_exit.hpp"
#include "io/input_file.hpp"
#include "io/unicode.hpp"

namespace pinion {
namespace {

constexpr OptionalLibrary expat{"Expat", PINION_EXPAT_FILE, PINION_EXPAT_VERSION, "libexpat1"};

class XmlBuilder {
public:
    XmlElement parse(std::string_view text) {
        const auto release = PINION_FROM(expat, XML_ParserFree);
        XML_Parser parser = PINION_FROM(expat, XML_ParserCreate)(nullptr);
        if (parser == nullptr) {
            throw std::bad_alloc();
        }
        const ScopeExit end([&] { release(parser); });
        PINION_FROM(expat, XML_SetUserData)(parser, this);
        PINION_FROM(expat, XML_SetElementHandler)(parser, on_start, on_end);
        PINION_FROM(expat, XML_SetCharacterDataHandler)(parser, on_text);
        const XML_Status status =
            PINION_FROM(expat, XML_Parse)(parser, text.data(), static_cast<int>(text.size()), 1);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (status != XML_STATUS_OK) {
            throw damaged_file(
                "XML in its description",
                PINION_FROM(expat, XML_ErrorString)(PINION_FROM(expat, XML_GetErrorCode)(parser)));
        }
        return std::move(open_[0].children.at(0));
    }

private:
    // An exception must not pass through Expat.
    template <class Step>
    static void take(void* self, const Step& step) noexcept {
        XmlBuilder& builder = *static_cast<XmlBuilder*>(self);
        try {
            if (!builder.failure_) {
                step(builder.open_);
            }
        } catch (...) {
            builder.failure_ = std::current_exception();
        }
    }

    static void on_start(void* self, const char* name, const char** attributes) {
        take(self, [&](std::vector<XmlElement>& open) {
            check_nesting(static_cast<int>(open.size()));
            XmlElement& element = open.emplace_back();
            element.name = name;
            element.name.erase(0, element.name.find(':') + 1);
            for (; *attributes != nullptr; attributes += 2) {
                element.attributes.emplace(attributes[0], attributes[1]);
            }
        });
    }

    static void on_end(void* self, const char* /*name*/) {
        take(self, [](std::vector<XmlElement>& open) {
            open[open.size() - 2].children.push_back(std::move(open.back()));
            open.pop_back();
        });
    }

    static void on_text(void* self, const char* text, int length) {
        take(self, [&](std::vector<XmlElement>& open) { open.back().text.append(text, length); });
    }

    /// The document, and the elements that have started and not ended.
    std::vector<XmlElement> open_{1};
    std::exception_ptr failure_;
};

}  // namespace

std::string XmlElement::attribute(std::string_view key, const std::string& absent) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? absent : found->second;
}

std::vector<const XmlElement*> XmlElement::all(std::string_view child_name) const {
    std::vector<const XmlElement*> found;
    for (const XmlElement& child : children) {
        if (child.name == child_name) {
            found.push_back(&child);
        }
    }
    return found;
}

const XmlElement& XmlElement::first(std::string_view child_name) const {
    static const XmlElement none;
    const std::vector<const XmlElement*> found = all(child_name);
    return found.empty() ? none : *found[0];
}

XmlElement parse_xml(std::string_view text) {
    return XmlBuilder().parse(text);
}

std::string xml_escaped(std::string_view text) {
    std::string escaped;
    for (const char32_t code : to_utf32(text)) {
        const bool is_plain = code < 127 && std::u32string_view(U"<>&\"").find(code) == text.npos;
        escaped += is_plain ? std::string(1, static_cast<char>(code))
                            : fmt::format("&#{};", static_cast<std::uint32_t>(code));
    }
    return escaped;
}

}  // namespace pinion
