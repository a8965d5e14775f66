#pragma once

// Between what is known of an image and the dict of `iminfo`, whose keys `imwrite` takes too.

#include "io/scan/calibration.hpp"
#include "lang/run/value.hpp"

namespace pinion::tcl {

Value value_of_info(const ImageInfo& info);

/// Other keys than those of the form and the calibration are ignored.
ImageInfo info_of(const Value& dict);

/// Sets the part that a key names, unless the value is absent.
void set_calibration_key(Calibration& calibration, std::string_view key, const Value& value);

}  // namespace pinion::tcl
