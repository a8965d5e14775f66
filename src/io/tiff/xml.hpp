#pragma once

#include <string>
#include <vector>

#include "io/tiff/notes.hpp"

namespace pinion {

struct XmlElement {
    /// Without a prefix.
    std::string name;
    NoteEntries attributes;
    std::string text;
    std::vector<XmlElement> children;

    std::string attribute(std::string_view key, const std::string& absent = "") const;

    std::vector<const XmlElement*> all(std::string_view child_name) const;

    /// The first such child, or else an empty element.
    const XmlElement& first(std::string_view child_name) const;
};

/// The root of a document. Nothing outside the text is read.
XmlElement parse_xml(std::string_view text);

/// UTF-8 as ASCII that is safe between tags or quotes.
std::string xml_escaped(std::string_view text);

}  // namespace pinion
