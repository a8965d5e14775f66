#include "image/bits/stencils.hpp"

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "base/arithmetic.hpp"
#include "image/bits/canvas.hpp"
#include "image/checks.hpp"
#include "image/geodesic/lattice.hpp"
#include "image/image.hpp"
#include "image/morphology/grey.hpp"

namespace pinion {
namespace {

using Run = WordKernels::Run;
constexpr int longest_run = 32;

/// Runs whose union is an element, from its first corner; or several such sets, whose sum is.
using Passes = std::vector<std::vector<Run>>;

Run run_at(std::int64_t word, std::int64_t x, std::int64_t length) {
    return {static_cast<int>(word + x / 32), static_cast<int>(x % 32), static_cast<int>(length)};
}

// Along the rows a box is a few runs. Along another axis, each stage covers up to four times what
// the last did, and shares its pass if that leaves few runs.
Passes box_passes(const Canvas& canvas, const Dims& before, const Dims& after) {
    const std::int64_t width = before.back() + 1 + after.back();
    Passes passes(1);
    for (std::int64_t x = 0; x < width; x += longest_run) {
        passes[0].push_back(run_at(0, x, std::min<std::int64_t>(longest_run, width - x)));
    }
    for (std::size_t axis = 0; axis + 1 < before.size(); ++axis) {
        const std::int64_t length = before[axis] + 1 + after[axis];
        for (std::int64_t covered = 1; covered < length; covered *= 4) {
            const std::int64_t wanted = std::min(4 * covered, length);
            if (passes.back().size() > 1) {
                passes.push_back({run_at(0, 0, 1)});
            }
            Run run = passes.back().front();
            for (std::int64_t row = covered; row < wanted; row += covered) {
                run.word = static_cast<int>(std::min(row, wanted - covered) * canvas.stride(axis));
                passes.back().push_back(run);
            }
        }
    }
    return passes;
}

std::vector<Run> runs_of(const Canvas& canvas, const Window& window, const Dims& before) {
    const std::size_t last = window.rank() - 1;
    std::vector<Run> runs;
    std::pair<std::int64_t, std::int64_t> next{-1, -1};
    // A reflected window lists its cells backwards.
    std::vector<std::pair<std::int64_t, std::int64_t>> cells;
    for (std::size_t cell = 0; cell < window.size(); ++cell) {
        std::int64_t word = 0;
        for (std::size_t axis = 0; axis < last; ++axis) {
            word += (window.step(cell, axis) + before[axis]) * canvas.stride(axis);
        }
        cells.emplace_back(word, window.step(cell, last) + before[last]);
    }
    std::sort(cells.begin(), cells.end());
    for (const auto& cell : cells) {
        if (cell == next && runs.back().length < longest_run) {
            ++runs.back().length;
        } else {
            runs.push_back(run_at(cell.first, cell.second, 1));
        }
        next = {cell.first, cell.second + 1};
    }
    return runs;
}

/// Finds the pixels that have a set pixel under an element.
class Joiner {
public:
    Joiner(const Bits& image, const StructuringElement& element, HostCost cost)
        : before_(reach(image, element, -1)),
          canvas_(image, before_, reach(image, element, 1), cost),
          passes_(element.is_box() ? box_passes(canvas_, before_, reach(image, element, 1))
                                   : Passes{runs_of(canvas_, element.window(), before_)}),
          table_(table_of(passes_, canvas_.device())) {}

    /// With `flip` it finds the pixels that have no clear one, which is an erosion.
    Bits operator()(const Bits& image, const Boundary& boundary, bool flip) const {
        Array words = canvas_.extend(image, boundary, flip);
        std::size_t first = 0;
        for (const std::vector<Run>& runs : passes_) {
            const Array joined(DType::uint32, words.shape());
            const std::int64_t limit = canvas_.used() - runs.back().word;
            canvas_.program().run("join_runs", &WordKernels::join_runs,
                                  words.size() / canvas_.lanes(), joined, words, table_, first,
                                  first + runs.size(), limit);
            words = joined;
            first += runs.size();
        }
        return canvas_.trim(words, 0, flip);
    }

private:
    // How far the element goes from its centre along each axis, backwards or forwards.
    static Dims reach(const Bits& image, const StructuringElement& element, int direction) {
        Dims steps = Dims::filled(spatial_rank(image.words), 0);
        if (element.is_box()) {
            // Under any border, a box that overhangs by the image's extent has seen it all.
            const Dims& box = direction < 0 ? element.before() : element.after();
            for (std::size_t axis = 0; axis < steps.size(); ++axis) {
                steps[axis] = std::min(box[axis], image.shape()[axis]);
            }
            return steps;
        }
        const Window window = element.window();
        for (std::size_t cell = 0; cell < window.size(); ++cell) {
            for (std::size_t axis = 0; axis < steps.size(); ++axis) {
                steps[axis] = std::max(steps[axis], direction * window.step(cell, axis));
            }
        }
        return steps;
    }

    static Array table_of(const Passes& passes, Device* device) {
        std::vector<Run> runs;
        for (const std::vector<Run>& pass : passes) {
            runs.insert(runs.end(), pass.begin(), pass.end());
        }
        const Array table = from_memory(runs.data(), DType::int32, {std::ssize(runs), 3});
        return device != nullptr ? dense_on_device(table, *device) : table;
    }

    Dims before_;
    Canvas canvas_;
    Passes passes_;
    Array table_;
};

Bits join_repeatedly(Bits image, const StructuringElement& element, const Boundary& boundary,
                     std::int64_t repeat, const std::optional<Bits>& mask, bool erodes) {
    check_repeat(repeat);
    check_alike(image, mask.value_or(image));
    if (image.words.size() == 0) {
        return image;
    }
    const Joiner join(image, element, HostCost{50 * static_cast<double>(repeat)});
    for (std::int64_t i = 0; i < repeat; ++i) {
        image = join(image, boundary, erodes);
        if (mask) {
            image = erodes ? image | *mask : image & *mask;
        }
    }
    return image;
}

// A pixel's step along a row is a link to one word, or to two if it is not a whole word.
std::vector<Link> word_links(const Window& element, std::int64_t word_bits) {
    std::vector<Link> links;
    for (Link link : links_of(element)) {
        const std::int64_t pixels = link.step.back();
        link.step.back() = pixels / word_bits;
        link.shift = static_cast<std::int32_t>(pixels % word_bits);
        links.push_back(link);
        if (link.shift != 0) {
            const int direction = pixels > 0 ? 1 : -1;
            link.step.back() += direction;
            link.shift -= direction * static_cast<std::int32_t>(word_bits);
            links.push_back(link);
        }
    }
    return links;
}

// The canvas that the 3x3 rules take, and the part of it that they write.
struct RuleCanvas : Canvas {
    RuleCanvas(const Bits& image, HostCost cost) : Canvas(image, {1, 32}, {1, 32}, cost) {}

    std::int64_t origin() const { return stride(0) + 1; }
    std::int64_t items() const { return divide_up(used() - 2 * origin(), lanes()); }
};

}  // namespace

Bits bits_erode(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                std::int64_t repeat, const std::optional<Bits>& mask) {
    return join_repeatedly(image, element, boundary, repeat, mask, true);
}

Bits bits_dilate(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                 std::int64_t repeat, const std::optional<Bits>& mask) {
    return join_repeatedly(image, element.reflected(), boundary, repeat, mask, false);
}

Bits bits_opening(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                  std::int64_t repeat) {
    if (const std::optional<PairedBorders> borders = PairedBorders::of(element, boundary)) {
        return bits_dilate(bits_erode(image, element, borders->erosion, repeat), element,
                           borders->dilation, repeat);
    }
    return pack_bits(opening(unpack_bits(image, DType::boolean), element, boundary, repeat),
                     image.words.type());
}

Bits bits_closing(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                  std::int64_t repeat) {
    if (const std::optional<PairedBorders> borders = PairedBorders::of(element, boundary)) {
        return bits_erode(bits_dilate(image, element, borders->dilation, repeat), element,
                          borders->erosion, repeat);
    }
    return pack_bits(closing(unpack_bits(image, DType::boolean), element, boundary, repeat),
                     image.words.type());
}

Bits bits_reconstruct(const Bits& marker, const Bits& mask, const Window& element) {
    check_alike(marker, mask);
    std::vector<Link> links = word_links(element.reflected(), mask.word_bits());
    if (mask.words.size() == 0) {
        return mask;
    }
    const Array& words = mask.words;
    const Lattice lattice(
        words, std::move(links), words.type(),
        choose_device(words.size(), words.type(), {&marker.words, &words}, HostCost{200}));
    const Scalar wall(0);
    const Array flooded = lattice.flood(lattice.spread(marker.clean_words(), wall),
                                        lattice.spread(mask.clean_words(), wall), Flow::bits);
    return mask & Bits{lattice.interior(flooded), mask.width};
}

Bits bits_life(const Bits& image, std::int64_t generations, Boundary boundary) {
    check_two_axes(image.words, "Life");
    check_repeat(generations);
    if (image.words.size() == 0) {
        return image;
    }
    const RuleCanvas canvas(image, HostCost{10 * static_cast<double>(generations)});
    Bits result = image;
    for (std::int64_t i = 0; i < generations; ++i) {
        const Array words = canvas.extend(result, boundary);
        const Array next(DType::uint32, words.shape());
        canvas.program().run("step_life", &WordKernels::step_life, canvas.items(), next, words,
                             canvas.stride(0));
        result = canvas.trim(next, canvas.origin());
    }
    return result;
}

Array thin(const Array& mask, std::optional<std::int64_t> rounds) {
    const Bits image = pack_bits(mask, DType::uint32);
    check_two_axes(mask, "thinning");
    if (rounds) {
        check_repeat(*rounds);
    }
    if (mask.size() == 0) {
        return cast(mask, DType::boolean);
    }
    // Thinning only clears pixels, so the margins of both canvases stay clear.
    const RuleCanvas canvas(image, HostCost{1000});
    const Array words = canvas.extend(image, {Border::constant});
    const Array halfway = canvas.extend(image, {Border::constant});
    const Array last_change(DType::int32, {1});
    if (canvas.device() != nullptr) {
        clear_on_device(last_change, *canvas.device());
    } else {
        *last_change.writable_host_data<std::int32_t>() = 0;
    }

    // Rounds after the end change nothing, and on a GPU they cost less than a wait.
    const std::int64_t batch = canvas.device() != nullptr && !canvas.device()->is_cpu() ? 8 : 1;
    for (std::int64_t round = 1; !rounds || round <= *rounds; ++round) {
        canvas.program().run("step_thinning", &WordKernels::step_thinning, canvas.items(), halfway,
                             words, last_change, canvas.stride(0), 0, round);
        canvas.program().run("step_thinning", &WordKernels::step_thinning, canvas.items(), words,
                             halfway, last_change, canvas.stride(0), 1, round);
        if (round % batch == 0 && last_change.item().as<std::int64_t>() != round) {
            break;
        }
    }
    return unpack_bits(canvas.trim(words, canvas.origin()), DType::boolean);
}

}  // namespace pinion
