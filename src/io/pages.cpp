#include "io/pages.hpp"

#include <cstring>
#include <deque>

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

using NextPage = std::function<std::optional<Array>()>;

Array pick_page(const NextPage& next, std::int64_t page) {
    std::deque<Array> latest;
    std::size_t bytes = 0;
    std::int64_t count = 0;
    while (const std::optional<Array> image = next()) {
        if (count++ == page) {
            return *image;
        }
        latest.push_back(*image);
        bytes += image->bytes();
        if (page >= 0 || std::ssize(latest) + page > 0) {
            bytes -= latest.front().bytes();
            latest.pop_front();
        }
        decoded_bytes(DType::uint8, {static_cast<std::int64_t>(bytes)});
    }
    resolve_page(page, count);
    return latest.front();
}

Array stack_pages(const NextPage& next) {
    std::vector<Array> pages{next().value()};
    const ArrayForm form = ArrayForm::of(pages.front());
    while (const std::optional<Array> image = next()) {
        check_page_form(ArrayForm::of(*image), form, std::ssize(pages));
        pages.push_back(*image);
        decoded_bytes(form.type, stack_form(form, std::ssize(pages)).shape);
    }
    if (pages.size() == 1) {
        return pages.front();
    }
    Array stack = allocate(stack_form(form, std::ssize(pages)));
    std::byte* place = stack.writable_host_bytes();
    for (const Array& image : pages) {
        std::memcpy(place, image.host_bytes(), image.bytes());
        place += image.bytes();
    }
    return stack;
}

}  // namespace

void check_page_form(const ArrayForm& found, const ArrayForm& first, std::int64_t page) {
    if (found != first) {
        throw Error({"FILE", "UNEQUAL"},
                    "page {} is {}, but page 0 is {}: read one at a time with page=", page,
                    describe(found), describe(first));
    }
}

ArrayForm gather_forms(const std::function<std::optional<ArrayForm>()>& next,
                       std::optional<std::int64_t> page) {
    std::vector<ArrayForm> forms;
    while (const std::optional<ArrayForm> form = next()) {
        if (!page && !forms.empty()) {
            check_page_form(*form, forms[0], std::ssize(forms));
        }
        forms.push_back(*form);
    }
    const ArrayForm& form = forms[resolve_page(page.value_or(0), std::ssize(forms))];
    return page || forms.size() == 1 ? form : stack_form(form, std::ssize(forms));
}

Array gather_pages(const NextPage& next, std::optional<std::int64_t> page) {
    return page ? pick_page(next, *page) : stack_pages(next);
}

}  // namespace pinion
