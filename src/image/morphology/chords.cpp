// A table holds, at each position of a tile, the least key of the block that starts there. It
// begins as the tile itself. Four shifted reads of it make the table for a block four times as
// long, and since blocks may overlap, two reads cover any chord up to twice the block's length.

#include "image/morphology/chords.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "array/shape/create.hpp"
#include "base/arithmetic.hpp"
#include "image/morphology/chords.cl.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_taps = 4;
// Enough for any box, and within the 1024 bytes that a kernel's arguments may take.
constexpr std::size_t inline_steps = 28;

// As in chords.cl.
struct Step {
    cl_int taps = 0;
    std::array<cl_int, most_taps> sources{};
    cl_int target = 0;
    cl_int count = 0;
};

// Chords that one load of a tile serves. Each stands for `height` chords, one below another.
struct Piece {
    Bounds bounds;
    std::vector<Chord> chords;
    std::int64_t height = 1;
};

// The samples of each of the equal regions of local memory.
std::int64_t largest_region(const Tiles& tiles, std::int64_t regions) {
    return tiles.room() / regions - 2 * tiles.lanes();
}

// The starts of the fewest blocks of `block` that cover `extent` exactly.
std::vector<std::int64_t> cover(std::int64_t extent, std::int64_t block) {
    std::vector<std::int64_t> starts;
    for (std::int64_t start = 0; start < extent; start += block) {
        starts.push_back(std::min(start, extent - block));
    }
    return starts;
}

// Local memory has two regions that tables take in turn, and a third for the least key so far.
class Program {
public:
    explicit Program(const Tiles& tiles)
        : tiles_(tiles), region_(tiles.rows() * tiles.pitch() + 2 * tiles.lanes()) {}

    void add(Piece piece, bool is_alone) {
        load(piece.bounds);
        // A lone chord's last step may take all the taps, since there is no least key so far.
        const std::int64_t taps = is_alone ? most_taps : 2;
        const bool is_column = is_alone && piece.chords[0].length == 1;
        while (block_rows_ * (is_column ? taps : 1) < piece.height) {
            grow(std::min(piece.height, most_taps * block_rows_), 1);
        }
        std::sort(piece.chords.begin(), piece.chords.end(),
                  [](const Chord& a, const Chord& b) { return a.length < b.length; });
        for (const Chord& chord : piece.chords) {
            while (block_pixels_ * taps < chord.length) {
                grow(block_rows_, std::min(chord.length, most_taps * block_pixels_));
            }
            const std::int64_t start = (chord.start.row - origin_.row) * tiles_.pitch() +
                                       chord.start.pixel * channels() - origin_.column;
            read_blocks(waiting_, start, piece.height, chord.length);
        }
        gather();
    }

    const std::vector<Step>& steps() const { return steps_; }
    std::int64_t region() const { return region_; }

private:
    std::int64_t channels() const { return tiles_.stack().channels; }

    void load(const Bounds& bounds) {
        origin_ = tiles_.origin_of(bounds);
        std::memcpy(reinterpret_cast<std::byte*>(&steps_.emplace_back()) + sizeof(cl_int), &origin_,
                    sizeof(origin_));
        table_ = 0;
        block_rows_ = block_pixels_ = 1;
    }

    void read_blocks(std::vector<std::int64_t>& sources, std::int64_t start, std::int64_t rows,
                     std::int64_t pixels) const {
        for (const std::int64_t row : cover(rows, block_rows_)) {
            for (const std::int64_t pixel : cover(pixels, block_pixels_)) {
                sources.push_back(table_ + start + row * tiles_.pitch() + pixel * channels());
            }
        }
    }

    void take_least(std::int64_t target, std::int64_t samples,
                    const std::vector<std::int64_t>& sources) {
        Step& step = steps_.emplace_back();
        step.taps = std::max(static_cast<cl_int>(sources.size()), 2);
        for (std::size_t i = 0; i < step.sources.size(); ++i) {
            step.sources[i] = static_cast<cl_int>(sources[i % sources.size()]);
        }
        step.target = static_cast<cl_int>(target / tiles_.lanes());
        step.count = static_cast<cl_int>(divide_up(samples, tiles_.lanes()));
    }

    void grow(std::int64_t rows, std::int64_t pixels) {
        gather();
        std::vector<std::int64_t> sources;
        read_blocks(sources, 0, rows, pixels);
        table_ = region_ - table_;
        take_least(table_, (tiles_.rows() - rows + 1) * tiles_.pitch() - (pixels - 1) * channels(),
                   sources);
        block_rows_ = rows;
        block_pixels_ = pixels;
    }

    // Brings the waiting reads of the table into the least key so far.
    void gather() {
        const std::int64_t least = 2 * region_;
        while (!waiting_.empty()) {
            std::vector<std::int64_t> sources;
            if (std::exchange(has_least_, true)) {
                sources.push_back(least);
            }
            while (sources.size() < most_taps && !waiting_.empty()) {
                sources.push_back(waiting_.back());
                waiting_.pop_back();
            }
            take_least(least, (tiles_.result_rows() - 1) * tiles_.pitch() + tiles_.result_columns(),
                       sources);
        }
    }

    const Tiles& tiles_;
    std::int64_t region_;
    std::vector<Step> steps_;
    TileOrigin origin_{};
    std::int64_t table_ = 0;
    std::int64_t block_rows_ = 1;
    std::int64_t block_pixels_ = 1;
    std::vector<std::int64_t> waiting_;
    bool has_least_ = false;
};

Array least_of_pieces(Tiles tiles, const std::vector<Piece>& pieces) {
    Tiles::Request request;
    for (const Piece& piece : pieces) {
        const Bounds& bounds = piece.bounds;
        request.extra_rows = std::max(request.extra_rows, bounds.most.row - bounds.least.row);
        request.extra_columns =
            std::max<std::int64_t>(request.extra_columns, tiles.origin_of(bounds).extra);
    }
    const bool is_alone = pieces.size() == 1 && pieces[0].chords.size() == 1;
    const std::int64_t regions = is_alone ? 2 : 3;
    // Smaller tiles let a GPU run more groups, and stay closer to a CPU.
    Device& device = tiles.device();
    const std::int64_t least_columns = (device.is_cpu() ? 256 : 32) / tiles.sample_bytes();
    const std::int64_t ample = (device.is_cpu() ? 16 : 32) * (request.extra_rows + 1) *
                               std::max(request.extra_columns, least_columns);
    request.capacity =
        std::min(std::max(ample, 12288 / tiles.sample_bytes()), largest_region(tiles, regions));
    tiles.fit(request);

    Program program(tiles);
    for (const Piece& piece : pieces) {
        program.add(piece, is_alone);
    }
    const std::vector<Step>& steps = program.steps();
    std::array<Step, inline_steps> first;
    std::copy_n(steps.begin(), std::min(steps.size(), inline_steps), first.begin());
    std::optional<Array> later;
    if (steps.size() > inline_steps) {
        const std::size_t bytes = (steps.size() - inline_steps) * sizeof(Step);
        later = from_memory(&steps[inline_steps], DType::uint8, {static_cast<std::int64_t>(bytes)});
    }

    Defines defines = tiles.defines(tiles.group_size());
    defines.add("INLINE_STEPS", inline_steps);
    return tiles.launch(device.kernel(chords_cl, "least_of_chords", defines), tiles.group_size(),
                        regions * program.region(),
                        {KernelArg::record(first), later ? later->buffer(device) : cl_mem{},
                         static_cast<cl_int>(steps.size())});
}

// Margins of these sizes leave at least half of a tile's rows, or columns, for results.
std::int64_t extra_rows_within(const Tiles& tiles, std::int64_t region) {
    return region * tiles.sample_bytes() / (tiles.device().is_cpu() ? 512 : 256);
}

std::int64_t extra_pixels_within(const Tiles& tiles, std::int64_t region, std::int64_t extra_rows) {
    return region / (4 * (extra_rows + 1)) / tiles.stack().channels;
}

}  // namespace

std::vector<Chord> chords_of(const std::vector<Cell>& cells) {
    std::vector<Chord> chords;
    Cell next;
    for (const Cell& cell : cells) {
        if (!chords.empty() && cell == next) {
            ++chords.back().length;
        } else {
            chords.push_back({cell});
        }
        next = {cell.plane, cell.row, cell.pixel + 1};
    }
    return chords;
}

Array least_of_chords(const Tiles& tiles, const std::vector<Chord>& chords) {
    Bounds all{chords[0].start, chords[0].start};
    for (const Chord& chord : chords) {
        all.include(chord.start);
        all.include({chord.start.plane, chord.start.row, chord.start.pixel + chord.length - 1});
    }
    // A large element is cut along a grid, into pieces whose margins suit a tile.
    const std::int64_t region = largest_region(tiles, 3);
    const std::int64_t height = all.most.row - all.least.row + 1;
    const std::int64_t width = all.most.pixel - all.least.pixel + 1;
    const std::int64_t most_rows =
        std::min(extra_rows_within(tiles, region) + 1,
                 static_cast<std::int64_t>(std::sqrt(region / tiles.stack().channels)) / 2 + 1);
    const std::int64_t rows = divide_up(height, divide_up(height, most_rows));
    const std::int64_t most_pixels = extra_pixels_within(tiles, region, rows - 1) + 1;
    const std::int64_t pixels = divide_up(width, divide_up(width, most_pixels));

    std::map<Cell, std::size_t> numbers;
    std::vector<Piece> pieces;
    for (Chord rest : chords) {
        while (rest.length > 0) {
            const Cell& start = rest.start;
            const std::int64_t across = start.pixel - all.least.pixel;
            const Cell square{start.plane, (start.row - all.least.row) / rows, across / pixels};
            const auto [found, is_new] = numbers.try_emplace(square, pieces.size());
            if (is_new) {
                pieces.push_back({{start, start}, {}});
            }
            Piece& piece = pieces[found->second];
            const std::int64_t length = std::min(rest.length, pixels - across % pixels);
            piece.chords.push_back({start, length});
            piece.bounds.include(start);
            piece.bounds.include({start.plane, start.row, start.pixel + length - 1});
            rest.start.pixel += length;
            rest.length -= length;
        }
    }
    return least_of_pieces(tiles, pieces);
}

std::int64_t most_extra_rows(const Tiles& tiles) {
    return extra_rows_within(tiles, largest_region(tiles, 2));
}

std::int64_t most_extra_pixels(const Tiles& tiles) {
    return extra_pixels_within(tiles, largest_region(tiles, 2), 0);
}

bool suits_one_pass(const Tiles& tiles, const Bounds& box) {
    const std::int64_t extra_rows = box.most.row - box.least.row;
    const std::int64_t corner = (extra_rows + 1) * (tiles.origin_of(box).extra + tiles.lanes());
    return extra_rows <= most_extra_rows(tiles) && corner * 12 <= largest_region(tiles, 2);
}

Array least_of_box(const Tiles& tiles, const Bounds& box) {
    const Chord top{box.least, box.most.pixel - box.least.pixel + 1};
    return least_of_pieces(tiles, {{box, {top}, box.most.row - box.least.row + 1}});
}

}  // namespace pinion
