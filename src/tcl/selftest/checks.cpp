#include "tcl/selftest/checks.hpp"

namespace pinion::tcl::selftest {
namespace {

// The sizes are odd, and large enough for several work-groups and for the tuned kernels.
constexpr std::string_view preparation_script = R"tcl(
    pinion::vproc collatz {n} {
        steps = 0
        while n > 1 {
            n = where(n % 2 == 0, floor_divide(n, 2), 3 * n + 1)
            steps += 1
        }
        steps
    }
    proc plotted {y kind} {
        [pinion::plot $y -kind $kind -width 96 -height 64 -fontsize 4] pixels
    }
    pinion::vexpr {
        seed(1)
        x = rand(40009, type="float32")
        whole = randint(0, 999, 40009, type="int32")
        img = rand(131, 157, type="float32")
        bytes = randint(0, 255, 131, 157, type="uint8")
        photo = rand(61, 67, 3, type="float32")
        mask = gaussian(img, 2) > 0.5
        labels = label(mask)
        batch = rand(301, 5, 5) + 5 * eye(5)
        square = rand(300, 300) + 300 * eye(300)
        network = sparse(whole, flip(whole), x, 1000, 1000)
    }
)tcl";

constexpr Check checks[] = {
    {"array/device", "sqrt(x) .* sin(20 * x) + exp(x) ./ (x + 1)"},
    {"array/device", "log(float64(x) + 1) .* complex(x, 1)"},
    {"array/device", "where(whole % 3 == 0, int64(whole) * 5000000011, floor_divide(whole, 7))"},
    {"array/device", "transpose(bytes)[::2, 1:] + 1"},
    {"array/device", "sum(x)"},
    {"array/device", "argmax(img, axis=0)"},
    {"array/device", "img ./ sum(img, axis=1, keepdims=1)"},
    {"array/device", "y = x[0:999]; for i=1:40 {y = roll(y, 1) + y / 16}; y"},
    {"array/indexing", "y = whole * 2; y[arange(0, 40009, 7)] = 5; y"},
    {"array/indexing", "y = zeros(1000, type=\"int32\"); y[whole] = whole + 1; y"},
    {"array/machine", "y = int64(whole); parfor i=0:999 {y[i] = collatz(y[i])}; y"},
    {"array/machine", "y = int64(whole); for i=1:999 {y[i] = (y[i] + 3 * y[i-1]) % 1009}; y"},
    {"array/random", "seed(2); rand(10007, type=\"float32\")"},
    {"array/random", "seed(2); randn(10007, type=\"float32\")"},
    {"array/random", "seed(2); randint(0, 1000, 10007)"},
    {"array/scan", "cumsum(whole)"},
    {"array/scan", "cummax(img, axis=0)"},
    {"array/scan", "x[whole > 900]"},
    {"array/sort", "argsort(x)"},
    {"array/sort", "sort(bytes, axis=1)"},
    {"array/sort", "median(whole)"},
    {"array/sort", "searchsorted(arange(0, 1000, 3), whole)"},
    {"array/bins", "histogram(flat(bytes))"},
    {"array/bins", "sum_by_key(whole, x)"},
    {"array/bins", "sum_by_key(whole % 7, whole)"},
    {"array/product", "img * transpose(img)"},
    {"array/product", "square * square"},
    {"array/product", "int32(bytes) * transpose(int32(bytes))"},
    {"array/linalg/batch", "inv(batch)"},
    {"array/linalg/batch", "inv(float32(batch))"},
    {"array/linalg/batch", "eigvalsh(batch + transpose(batch, 1, 2))"},
    {"array/linalg/blocked", "square \\ float64(x[0:299])"},
    {"array/linalg/blocked", "cholesky(square + transpose(square))"},
    {"array/linalg/blocked", "eigvalsh(square + transpose(square))"},
    {"array/linalg/blocked", "q, r = qr(square); abs(r)"},
    {"array/sparse", "network * x[0:999]"},
    {"array/sparse", "network * reshape(x[0:2999], 1000, 3)"},
    {"array/sparse", "diag(network, 3)"},
    {"array/fft", "fft(x[0:99] - 0.5)"},
    {"array/fft", "fft(reshape(x[0:32767] - 0.5, 8, 4096), axis=1)"},
    {"signal", "peaks, facts = find_peaks(x, prominence=0.99); peaks"},
    {"signal/filter", "sosfilt(butter(4, 0.1), x)"},
    {"signal/filter", "upfirdn(x[0:30], x, 2, 3)"},
    {"signal/spectrum", "f, power = welch(x); power"},
    {"image/linear", "gaussian(img, 1.5)"},
    {"image/linear", "gaussian(img, 9)"},
    {"image/linear", "correlate(photo, img[0:4, 0:4], channels=1)"},
    {"image/linear", "correlate(photo, photo[0:2, 0:2, :], method=\"direct\")"},
    {"image/linear", "correlate(x, x[0:100], method=\"direct\")"},
    {"image/linear", "box_filter(img, 25)"},
    {"image/linear", "box_filter(img, 101)"},
    {"image/linear", "bilateral(img, 1.5, 0.2)"},
    {"image/spectral", "correlate(img, img[0:14, 0:14], method=\"fft\")"},
    {"image/rank", "median_filter(bytes, 3)"},
    {"image/rank", "median_filter(bytes, 15)"},
    {"image/rank", "median_filter(bytes, 41)"},
    {"image/rank", "median_filter(img, 7)"},
    {"image/rank", "median_filter(img, 11)"},
    {"image/rank", "median_filter(img, 21)"},
    {"image/morphology", "erode(bytes, 7)"},
    {"image/morphology", "dilate(img, element=element(\"disk\", radius=4))"},
    {"image/bits", "unpack_bits(bits_erode(pack_bits(mask), 3))"},
    {"image/label", "label(mask, 2)"},
    {"image/label", "fill_holes(remove_small(mask, 30))"},
    {"image/label", "measure(labels, img)[\"area\"]"},
    {"image/distance", "float32(distance(mask))"},
    {"image/geodesic", "reconstruct(erode(bytes, 3), bytes)"},
    {"image/geodesic", "watershed(img, labels)"},
    {"image/geometry", "resize(img, {300 77})"},
    {"image/geometry", "rotate(img, 0.3)", 0.001},
    {"image/geometry", "block_reduce(img, 3)"},
    {"image/features", "canny(img, 2, low=0.02, high=0.04)", 0.01},
    {"image/features", "line_votes(bytes > 250)", 0.01},
    {"image/colour", "rgb_to_lab(photo, channels=1)"},
    {"image/display", "colour_map(img)", 0.01},
    {"image/display", "colour_labels(labels)"},
    {"plot/series", "plotted(x .* linspace(0, 1, 40009, type=\"float32\"), \"line\")", 0.01},
    {"plot/series", "plotted(x .* linspace(0, 1, 40009, type=\"float32\"), \"points\")", 0.01},
};

}  // namespace

std::span<const Check> all_checks() {
    return checks;
}

std::string_view preparation() {
    return preparation_script;
}

}  // namespace pinion::tcl::selftest
