#include "array/linalg/einsum.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// Each step compares every pair of operands.
constexpr std::size_t most_einsum_operands = 64;

/// A letter for each axis. The axes of "..." have the codes from 1, counted from their end.
using Labels = std::string;

bool has_label(std::string_view labels, char label) {
    return labels.find(label) != std::string_view::npos;
}

template <class Test>
Labels labels_where(std::string_view labels, const Test& test) {
    Labels chosen;
    std::ranges::copy_if(labels, std::back_inserter(chosen), test);
    return chosen;
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Labels dotted_labels(std::size_t count) {
    Labels labels;
    for (; count > 0; --count) {
        labels += static_cast<char>(count);
    }
    return labels;
}

/// The subscripts of one operand, or of the result.
struct Term {
    explicit Term(std::string_view written) : text(written), dots(text.find("...")), letters(text) {
        if (has_dots()) {
            letters.erase(dots, 3);
        }
        if (!std::ranges::all_of(letters, is_letter)) {
            throw Error({"VALUE", "SUBSCRIPTS"},
                        "bad subscripts {}: must be letters, with at most one \"...\"",
                        quote(text));
        }
    }

    bool has_dots() const { return dots != std::string::npos; }
    Labels labels(std::size_t dotted) const {
        return has_dots() ? Labels(letters).insert(dots, dotted_labels(dotted)) : letters;
    }

    std::string text;
    std::size_t dots;
    Labels letters;
};

struct Subscripts {
    std::vector<Labels> operands;
    Labels result;
};

Labels operand_labels(const Term& term, const Array& operand) {
    const std::size_t named = term.letters.size();
    const std::size_t rank = operand.is_scalar() && named == 0 ? 0 : operand.rank();
    if (named > rank || (named < rank && !term.has_dots())) {
        throw Error({"VALUE", "SHAPE"}, "subscripts {} don't fit an operand of shape {}",
                    quote(term.text), describe(operand.shape()));
    }
    return term.labels(rank - named);
}

/// Without "->", the result has the axes of "...", and then the letters that come once, in order.
Labels implied_result(Labels all, std::size_t dotted) {
    std::ranges::sort(all);
    return dotted_labels(dotted) + labels_where(all, [&](char label) {
               return is_letter(label) && std::ranges::count(all, label) == 1;
           });
}

Labels stated_result(const Term& term, const Labels& all, std::size_t dotted) {
    for (const char letter : term.letters) {
        if (!has_label(all, letter) || std::ranges::count(term.letters, letter) > 1) {
            throw Error({"VALUE", "SUBSCRIPTS"}, "the result's subscript \"{}\" {}", letter,
                        has_label(all, letter) ? "is repeated" : "is in no operand");
        }
    }
    if (dotted > 0 && !term.has_dots()) {
        throw Error({"VALUE", "SUBSCRIPTS"},
                    "the result needs \"...\" too, since an operand has it");
    }
    return term.labels(dotted);
}

Subscripts parse_subscripts(std::string_view written, std::span<const Array> operands) {
    const std::string text = labels_where(written, [](char c) { return c != ' '; });
    const std::size_t arrow = text.find("->");
    std::string_view rest = std::string_view(text).substr(0, arrow);
    if (const auto count = static_cast<std::size_t>(std::ranges::count(rest, ',')) + 1;
        count != operands.size()) {
        throw Error({"VALUE", "SUBSCRIPTS"}, "subscripts {} are for {} operand{}, but got {}",
                    quote(written), count, count == 1 ? "" : "s", operands.size());
    }
    Subscripts subscripts;
    Labels all;
    std::size_t dotted = 0;
    for (const Array& operand : operands) {
        const Term term(rest.substr(0, rest.find(',')));
        rest.remove_prefix(std::min(term.text.size() + 1, rest.size()));
        all += subscripts.operands.emplace_back(operand_labels(term, operand));
        dotted = std::max(dotted, subscripts.operands.back().size() - term.letters.size());
    }
    subscripts.result = arrow == std::string::npos
                            ? implied_result(all, dotted)
                            : stated_result(Term(text.substr(arrow + 2)), all, dotted);
    return subscripts;
}

/// An array with a different label on each axis; or with none, and one element.
struct Tensor {
    Array array;
    Labels labels;
};

/// The tensors that are left to multiply.
class Contraction {
public:
    Contraction(const Subscripts& subscripts, std::span<const Array> operands)
        : result_(subscripts.result) {
        for (std::size_t i = 0; i < operands.size(); ++i) {
            tensors_.push_back(labelled(operands[i], subscripts.operands[i]));
        }
    }

    Array finish() {
        while (tensors_.size() > 1) {
            contract_best_pair();
        }
        const Array result = arranged(summed(tensors_[0], result_), result_);
        return result.with_mark(result_.empty() ? Mark::scalar : Mark::none);
    }

private:
    /// A label that is repeated takes the diagonal. An axis of extent 1 is left out: it stretches.
    Tensor labelled(const Array& operand, const Labels& labels) {
        Layout layout{{}, {}, operand.offset()};
        Labels kept;
        for (std::size_t axis = 0; axis < labels.size(); ++axis) {
            const char label = labels[axis];
            const std::int64_t extent = operand.extent(axis);
            std::int64_t& known = extents_.try_emplace(label, extent).first->second;
            const std::int64_t own = operand.extent(labels.find(label));
            if (extent != own || (extent != known && extent != 1 && known != 1)) {
                throw Error({"VALUE", "SHAPE"}, "subscript \"{}\" has the extents {} and {}",
                            is_letter(label) ? std::string(1, label) : "...",
                            extent != own ? own : known, extent);
            }
            if (extent == 1) {
                continue;
            }
            known = extent;
            if (!has_label(kept, label)) {
                kept += label;
                layout.shape.push_back(extent);
                layout.strides.push_back(0);
            }
            layout.strides[kept.find(label)] += operand.strides()[axis];
        }
        return {operand.view(kept.empty() ? Layout{{1}, {1}, operand.offset()} : layout), kept};
    }

    Shape shape_of(const Labels& labels) const {
        Shape shape;
        for (const char label : labels) {
            shape.push_back(extents_.at(label));
        }
        return labels.empty() ? Shape{1} : shape;
    }

    /// A view with the axes of `labels`, stretched along those that the tensor lacks.
    Array arranged(const Tensor& tensor, const Labels& labels) const {
        Layout layout{shape_of(labels), {}, tensor.array.offset()};
        checked_size(layout.shape);
        layout.strides = Strides::filled(layout.rank(), 0);
        for (std::size_t axis = 0; axis < tensor.labels.size(); ++axis) {
            layout.strides[labels.find(tensor.labels[axis])] = tensor.array.strides()[axis];
        }
        return tensor.array.view(layout);
    }

    static Tensor summed(const Tensor& tensor, const Labels& wanted) {
        Axes axes;
        for (std::size_t axis = 0; axis < tensor.labels.size(); ++axis) {
            if (!has_label(wanted, tensor.labels[axis])) {
                axes.push_back(static_cast<std::int64_t>(axis));
            }
        }
        return {axes.empty() ? tensor.array : reduce(Reduction::sum, tensor.array, axes),
                labels_where(tensor.labels, [&](char label) { return has_label(wanted, label); })};
    }

    /// The labels that are still needed once two of the tensors have been multiplied.
    Labels wanted_after(std::size_t first, std::size_t second) const {
        Labels wanted = result_;
        for (std::size_t i = 0; i < tensors_.size(); ++i) {
            wanted += i == first || i == second ? "" : tensors_[i].labels;
        }
        return wanted;
    }

    /// By how many elements multiplying two of the tensors makes all of them larger.
    double growth_of(std::size_t first, std::size_t second) const {
        const Tensor& a = tensors_[first];
        const Tensor& b = tensors_[second];
        const Labels wanted = wanted_after(first, second);
        double size = 1;
        for (const auto& [label, extent] : extents_) {
            const bool stays = has_label(a.labels + b.labels, label) && has_label(wanted, label);
            size *= stays ? static_cast<double>(extent) : 1;
        }
        return size - static_cast<double>(a.array.size()) - static_cast<double>(b.array.size());
    }

    void contract_best_pair() {
        std::pair<std::size_t, std::size_t> best{0, 1};
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t second = 1; second < tensors_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                if (const double growth = growth_of(first, second); growth < least) {
                    least = growth;
                    best = {first, second};
                }
            }
        }
        const Tensor& a = tensors_[best.first];
        const Tensor& b = tensors_[best.second];
        const Labels wanted = wanted_after(best.first, best.second);
        tensors_[best.first] =
            contracted(summed(a, wanted + b.labels), summed(b, wanted + a.labels), wanted);
        tensors_.erase(tensors_.begin() + static_cast<std::ptrdiff_t>(best.second));
    }

    /// Every label that only one of the two has is wanted.
    Tensor contracted(const Tensor& a, const Tensor& b, const Labels& wanted) const {
        const Labels rows = labels_where(a.labels, [&](char c) { return !has_label(b.labels, c); });
        const Labels columns =
            labels_where(b.labels, [&](char c) { return !has_label(a.labels, c); });
        const Labels terms = labels_where(a.labels, [&](char c) { return !has_label(wanted, c); });
        if (rows.empty() || columns.empty() || terms.empty()) {
            const Labels all = rows.empty() ? b.labels : a.labels + columns;
            return summed({arranged(a, all) * arranged(b, all), all}, wanted);
        }
        const Labels batch =
            labels_where(a.labels, [&](char c) { return !has_label(rows + terms, c); });
        const auto as_batch = [&](const Tensor& tensor, const Labels& down, const Labels& across) {
            return reshape(
                arranged(tensor, batch + down + across),
                {shape_of(batch).product(), shape_of(down).product(), shape_of(across).product()});
        };
        const Labels all = batch + rows + columns;
        const Array product =
            batched_product(as_batch(a, rows, terms), as_batch(b, terms, columns));
        return {reshape(product, shape_of(all)), all};
    }

    Labels result_;
    std::map<char, std::int64_t> extents_;
    std::vector<Tensor> tensors_;
};

/// The operands in the type that their products are summed in. A plain number adopts its width.
std::vector<Array> in_common_type(std::span<const Array> operands) {
    const auto first = std::ranges::find_if_not(operands, &Array::is_number);
    DType type = (first != operands.end() ? *first : operands[0]).type();
    for (const Array& operand : operands) {
        type = operand.is_number() ? promote_with_number(type, kind_of(operand.type()))
                                   : promote(type, operand.type());
    }
    std::vector<Array> converted;
    for (const Array& operand : operands) {
        converted.push_back(adopt(operand, operands.size() > 1 ? total_type(type) : type));
    }
    return converted;
}

}  // namespace

Array einsum(std::string_view subscripts, std::span<const Array> operands) {
    if (operands.size() > most_einsum_operands) {
        throw Error({"LIMIT", "SIZE"}, "einsum takes at most {} operands, but got {}",
                    most_einsum_operands, operands.size());
    }
    const Subscripts parsed = parse_subscripts(subscripts, operands);
    return Contraction(parsed, in_common_type(operands)).finish();
}

}  // namespace pinion
