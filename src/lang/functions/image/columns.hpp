#pragma once

#include "image/label/measure.hpp"
#include "lang/run/value.hpp"

namespace pinion {

inline List dict_of_columns(const std::vector<Column>& columns) {
    List dict;
    for (const auto& [name, values] : columns) {
        dict.emplace_back(name);
        dict.emplace_back(values);
    }
    return dict;
}

}  // namespace pinion
