#include "array/fft/host.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "array/operations/complex.hpp"

namespace pinion {
namespace {

using op::complexes::multiply;

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

// A pass of radix p costs p steps for each element. Past this, Bluestein's method is cheaper.
constexpr std::size_t largest_radix = 31;

// A loop of transforms makes its tables once, if they are small enough to keep.
constexpr std::size_t kept_plans = 8;
constexpr std::size_t longest_kept_plan = std::size_t{1} << 16;

Complex times_minus_i(Complex z) {
    return {z.imag(), -z.real()};
}

/// exp(-2 pi i k / n). Whole quarter turns are taken out first, so they come out exact.
Complex root_of_unity(std::size_t k, std::size_t n) {
    const std::size_t quarters = (4 * k + n / 2) / n;
    const double rest = static_cast<double>(4 * k) - static_cast<double>(quarters * n);
    const double angle = std::numbers::pi / 2 * rest / static_cast<double>(n);
    Complex root(std::cos(angle), -std::sin(angle));
    for (std::size_t i = 0; i < quarters; ++i) {
        root = times_minus_i(root);
    }
    return root;
}

/// Radices whose product is `length`; none if it has a large prime factor.
std::vector<std::size_t> radices_of(std::size_t length) {
    std::vector<std::size_t> radices;
    for (; length % 4 == 0; length /= 4) {
        radices.push_back(4);
    }
    for (std::size_t radix = 2; radix <= largest_radix; ++radix) {
        for (; length % radix == 0; length /= radix) {
            radices.push_back(radix);
        }
    }
    return length == 1 ? radices : std::vector<std::size_t>();
}

/// Stockham's forward transform, whose passes leave the result in order.
class Stockham {
public:
    explicit Stockham(std::size_t length) : radices_(radices_of(length)), roots_(length) {
        for (std::size_t k = 0; k < length; ++k) {
            roots_[k] = root_of_unity(k, length);
        }
    }

    std::size_t length() const { return roots_.size(); }

    void transform(Signal& signal, Signal& scratch) const {
        scratch.resize(length());
        std::size_t stride = 1;
        for (const std::size_t radix : radices_) {
            const std::size_t gap = length() / radix;
            for (std::size_t start = 0; start < gap; start += stride) {
                for (std::size_t i = 0; i < stride; ++i) {
                    const Butterfly butterfly{&signal[start + i], gap, &scratch[start * radix + i],
                                              stride, start};
                    radix == 4 ? compute_four(butterfly) : compute(butterfly, radix);
                }
            }
            signal.swap(scratch);
            stride *= radix;
        }
    }

private:
    /// A short transform, whose output k is then multiplied by root number `k * twiddle`.
    struct Butterfly {
        const Complex* in;
        std::size_t in_step;
        Complex* out;
        std::size_t out_step;
        std::size_t twiddle;
    };

    void put(const Butterfly& b, std::size_t k, Complex value) const {
        b.out[k * b.out_step] = k * b.twiddle == 0 ? value : multiply(value, roots_[k * b.twiddle]);
    }

    void compute_four(const Butterfly& b) const {
        const Complex even_sum = b.in[0] + b.in[2 * b.in_step];
        const Complex even_difference = b.in[0] - b.in[2 * b.in_step];
        const Complex odd_sum = b.in[b.in_step] + b.in[3 * b.in_step];
        const Complex odd_difference = times_minus_i(b.in[b.in_step] - b.in[3 * b.in_step]);
        put(b, 0, even_sum + odd_sum);
        put(b, 1, even_difference + odd_difference);
        put(b, 2, even_sum - odd_sum);
        put(b, 3, even_difference - odd_difference);
    }

    void compute(const Butterfly& b, std::size_t radix) const {
        for (std::size_t k = 0; k < radix; ++k) {
            Complex sum = b.in[0];
            std::size_t power = 0;
            for (std::size_t j = 1; j < radix; ++j) {
                power = power + k < radix ? power + k : power + k - radix;
                sum += multiply(b.in[j * b.in_step], roots_[power * b.in_step]);
            }
            put(b, k, sum);
        }
    }

    std::vector<std::size_t> radices_;
    Signal roots_;
};

/// The forward transform of one length. If that has a large prime factor, Bluestein's method turns
/// it into a convolution with a chirp, done at a power of two.
class Plan {
public:
    explicit Plan(std::size_t length)
        : length_(length),
          passes_(radices_of(length).empty() ? std::bit_ceil(2 * length - 1) : length) {
        if (passes_.length() != length) {
            make_chirp();
        }
    }

    std::size_t length() const { return length_; }

    void transform(Signal& signal, Signal& scratch) const {
        if (chirp_.empty()) {
            passes_.transform(signal, scratch);
            return;
        }
        for (std::size_t k = 0; k < length_; ++k) {
            signal[k] = multiply(signal[k], chirp_[k]);
        }
        signal.resize(passes_.length());
        passes_.transform(signal, scratch);
        // A forward transform between two conjugations is the inverse one.
        for (std::size_t k = 0; k < signal.size(); ++k) {
            signal[k] = std::conj(multiply(signal[k], filter_[k]));
        }
        passes_.transform(signal, scratch);
        signal.resize(length_);
        for (std::size_t k = 0; k < length_; ++k) {
            signal[k] = multiply(std::conj(signal[k]), chirp_[k]);
        }
    }

private:
    void make_chirp() {
        const std::size_t padded = passes_.length();
        chirp_.resize(length_);
        filter_.resize(padded);
        // k squared, modulo the chirp's period, so that the angle loses no digits.
        std::size_t square = 0;
        for (std::size_t k = 0; k < length_; ++k) {
            chirp_[k] = root_of_unity(square, 2 * length_);
            filter_[k] = std::conj(chirp_[k]) / static_cast<double>(padded);
            filter_[(padded - k) % padded] = filter_[k];
            square = (square + 2 * k + 1) % (2 * length_);
        }
        Signal scratch;
        passes_.transform(filter_, scratch);
    }

    std::size_t length_;
    Stockham passes_;
    Signal chirp_;
    Signal filter_;
};

const Plan& kept_plan(std::size_t length) {
    thread_local std::vector<Plan> plans;
    for (const Plan& plan : plans) {
        if (plan.length() == length) {
            return plan;
        }
    }
    if (plans.size() == kept_plans) {
        plans.erase(plans.begin());
    }
    return plans.emplace_back(length);
}

// Subtracting from zero, unlike negating, never makes the -0.0 that would show in printed results.
Complex oriented(Complex z, Direction direction) {
    return direction == Direction::forward ? z : Complex(z.real(), 0 - z.imag());
}

template <class T>
void transform_each_row(const Plan& plan, const Array& rows, const Array& result,
                        Direction direction) {
    const T* in = rows.host_data<T>();
    T* out = result.writable_host_data<T>();
    Signal signal(plan.length());
    Signal scratch;
    for (const T* end = in + rows.size(); in != end;) {
        for (Complex& element : signal) {
            element = oriented(*in++, direction);
        }
        plan.transform(signal, scratch);
        for (const Complex element : signal) {
            *out++ = static_cast<T>(oriented(element, direction));
        }
    }
}

Array transform_with(const Plan& plan, const Array& rows, Direction direction) {
    Array result(rows.type(), rows.shape());
    if (rows.type() == DType::complex64) {
        transform_each_row<std::complex<float>>(plan, rows, result, direction);
    } else {
        transform_each_row<Complex>(plan, rows, result, direction);
    }
    return result;
}

}  // namespace

Array host_transform(const Array& rows, Direction direction) {
    const auto length = static_cast<std::size_t>(rows.shape().back());
    if (length > longest_kept_plan) {
        return transform_with(Plan(length), rows, direction);
    }
    return transform_with(kept_plan(length), rows, direction);
}

Array roots_of_unity(std::int64_t length, DType type, Direction direction) {
    Array roots(type, {length});
    const auto count = static_cast<std::size_t>(length);
    for (std::size_t k = 0; k < count; ++k) {
        const Complex root = oriented(root_of_unity(k, count), direction);
        if (type == DType::complex64) {
            roots.writable_host_data<std::complex<float>>()[k] = root;
        } else {
            roots.writable_host_data<Complex>()[k] = root;
        }
    }
    return roots;
}

}  // namespace pinion
