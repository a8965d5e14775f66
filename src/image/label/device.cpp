#include <algorithm>
#include <bit>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/scan/accumulation.hpp"
#include "base/arithmetic.hpp"
#include "image/label/components.hpp"
#include "image/label/forest.cl.hpp"
#include "image/label/paint.cl.hpp"
#include "image/label/runs.cl.hpp"
#include "image/label/schedule.hpp"

namespace pinion {
namespace {

// A forest for the most runs that a plane can have takes 2 bytes a pixel. Above this many runs,
// that memory matters more than a wait for the true number.
constexpr std::int64_t most_runs_without_counting = std::int64_t{1} << 23;

// The joined runs of a plane on a device. Labelling or sifting uses them up.
class Forest {
public:
    Forest(Device& device, const Components& components)
        : device_(device),
          grid_(components.grid),
          schedule_(device),
          pixels_(dense_on_device(components.pixels, device)),
          size_(static_cast<cl_int>(grid_.size)),
          width_(static_cast<cl_int>(grid_.width)),
          words_(DType::uint32, {divide_up(size_, 32), 4}),
          tiles_(schedule_.word_tiles(size_)),
          runs_before_(DType::uint32, {tiles_ + 1}) {
        std::copy(grid_.extents.begin(), grid_.extents.end(), extents_.begin());
        launch(run_kernel("find_runs"), tiles_,
               {words_.output(device), runs_before_.output(device), pixels_.input(device), size_,
                width_, in_every_bit(components.is_inverted)});
        sum_counts(runs_before_);
        plant();
        join();
    }

    Array label() const {
        const std::int64_t tiles = divide_up(most_runs_, schedule_.group * ranked());
        const Array roots_before(DType::uint32, {tiles + 1});
        launch(paint_kernel("rank_roots"), tiles,
               {forest(), roots_before.output(device_), runs_before_.input(device_),
                static_cast<cl_int>(tiles_)});
        sum_counts(roots_before);

        Array result(DType::int32, pixels_.shape());
        launch(paint_kernel("paint_labels"), schedule_.vector_tiles(size_),
               {result.output(device_), words_.input(device_), forest(),
                roots_before.input(device_), size_});
        return result;
    }

    Array sift(const Sieve& sieve) const {
        // Without a marker, any buffer will do.
        const Array marker = sieve.marker ? dense_on_device(*sieve.marker, device_) : runs_before_;
        const auto least_heavy = static_cast<cl_int>(sieve.least_heavy);
        launch(paint_kernel("weigh_components"), tiles_,
               {forest(), words_.input(device_), marker.input(device_), size_, width_, extents(),
                static_cast<cl_int>(sieve.counted), least_heavy});

        Array result(DType::boolean, pixels_.shape());
        launch(
            paint_kernel("paint_mask"), tiles_,
            {result.output(device_), words_.input(device_), forest(), size_, least_heavy,
             in_every_bit(sieve.heavy), in_every_bit(sieve.light), in_every_bit(sieve.elsewhere)});
        return result;
    }

private:
    bool is_mask() const { return pixels_.type() == DType::boolean; }

    std::int64_t ranked() const { return device_.is_cpu() ? 4096 : 4; }

    void sum_counts(const Array& counts) const {
        launch(device_.kernel(runs_cl, "sum_counts", defines()), 1,
               {counts.output(device_), static_cast<cl_int>(counts.size() - 1)});
    }

    void plant() {
        most_runs_ = is_mask() ? size_ / width_ * divide_up(width_, 2) : size_;
        std::int64_t capacity = most_runs_;
        if (most_runs_ > most_runs_without_counting) {
            const auto runs = std::max(runs_before_.storage().read(tiles_).as<cl_uint>(), 1U);
            most_runs_ = runs;
            // With few different sizes, the next plane finds its forest in the pool.
            capacity = std::min<std::int64_t>(capacity, std::bit_ceil(runs));
        }
        forest_ = Array(DType::int32, {capacity});
        launch(device_.kernel(runs_cl, "plant_runs", defines()), tiles_,
               {forest(), words_.output(device_), runs_before_.input(device_), size_});
    }

    void join() const {
        constexpr std::size_t batch = 4;
        const std::vector<NeighbourRow>& neighbours = grid_.neighbours;
        for (std::size_t first = 0; first < neighbours.size(); first += batch) {
            std::array<cl_int, batch> offsets{};
            std::array<cl_uint, batch> blocking_edges{};
            cl_uint diagonals = 0;
            for (std::size_t k = 0; k < std::min(batch, neighbours.size() - first); ++k) {
                const NeighbourRow& neighbour = neighbours[first + k];
                offsets[k] = static_cast<cl_int>(neighbour.rows_back * width_);
                blocking_edges[k] = neighbour.blocking_edges;
                diagonals |= neighbour.is_diagonal ? 1U << k : 0U;
            }
            launch(run_kernel("join_runs"), tiles_,
                   {forest(), words_.input(device_), pixels_.buffer(device_), size_, width_,
                    extents(), KernelArg::bytes(offsets.data(), sizeof(offsets)),
                    KernelArg::bytes(blocking_edges.data(), sizeof(blocking_edges)), diagonals});
        }
    }

    Defines defines() const {
        // OpenCL promises nothing for a load that races with a store, but this hardware does.
        const bool has_plain_access = runs_ptx(device_) || device_.info().type_name() == "cpu";
        Defines defines = group_scan_defines(Accumulation::sum, DType::uint32, schedule_.group);
        schedule_.add_to(defines);
        defines.add("PLAIN_ACCESS", has_plain_access ? 1 : 0).add(forest_cl);
        return defines;
    }

    const Kernel& run_kernel(std::string_view name) const {
        Defines text = defines();
        if (!is_mask()) {
            text.add("VALUE", bits_name(pixels_.type()));
        }
        return device_.kernel(runs_cl, name, text);
    }

    const Kernel& paint_kernel(std::string_view name) const {
        Defines text = defines();
        text.add("RANKED", ranked());
        return device_.kernel(paint_cl, name, text);
    }

    void launch(const Kernel& kernel, std::int64_t groups,
                std::initializer_list<KernelArg> arguments) const {
        device_.launch(kernel, group_range(groups, schedule_.group), arguments);
    }

    KernelArg forest() const { return forest_->writable_buffer(device_); }
    KernelArg extents() const { return KernelArg::borrowed(extents_.data(), sizeof(extents_)); }

    Device& device_;
    const RowGrid& grid_;
    PlaneSchedule schedule_;
    Array pixels_;
    cl_int size_;
    cl_int width_;
    std::array<cl_uint, max_rank> extents_{};
    Array words_;
    std::int64_t tiles_;
    Array runs_before_;
    std::int64_t most_runs_ = 0;
    std::optional<Array> forest_;
};

}  // namespace

Array label_on_device(Device& device, const Components& components) {
    return with_fitting_groups([&] { return Forest(device, components).label(); });
}

Array sift_on_device(Device& device, const Components& components, const Sieve& sieve) {
    return with_fitting_groups([&] { return Forest(device, components).sift(sieve); });
}

}  // namespace pinion
