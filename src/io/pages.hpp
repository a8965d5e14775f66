#pragma once

// Files of several pictures.

#include <functional>

#include "io/slabs.hpp"

namespace pinion {

/// Refuses a page that can't be stacked on the first.
void check_page_form(const ArrayForm& found, const ArrayForm& first, std::int64_t page);

/// For pictures that follow each other with no index.
/// One page, where -1 is the last; or else all, along a first axis if there are several. `next`
/// gives a dense host image each time and then nothing, but never nothing the first time.
Array gather_pages(const std::function<std::optional<Array>()>& next,
                   std::optional<std::int64_t> page);

/// The form that that gives, from the forms of the pictures.
ArrayForm gather_forms(const std::function<std::optional<ArrayForm>()>& next,
                       std::optional<std::int64_t> page);

}  // namespace pinion
