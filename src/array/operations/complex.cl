// Complex functions, with principal values. The inverse functions follow W. Kahan, "Branch Cuts
// for Complex Elementary Functions" (1987). complex.hpp is the host's twin of the arithmetic.
//
// Defines: T, R and F, as device/source.hpp describes them

T F(times_i)(T z) {
    return (T)(-z.y, z.x);
}

T F(over_i)(T z) {
    return (T)(z.y, -z.x);
}

T F(multiply)(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

T F(divide)(T a, T b) {
    if (b.y == 0) {
        return (T)(a.x / b.x, a.y / b.x);
    }
    if (fabs(b.x) >= fabs(b.y)) {
        const R ratio = b.y / b.x;
        const R scale = b.x + b.y * ratio;
        return (T)((a.x + a.y * ratio) / scale, (a.y - a.x * ratio) / scale);
    }
    const R ratio = b.x / b.y;
    const R scale = b.x * ratio + b.y;
    return (T)((a.x * ratio + a.y) / scale, (a.y * ratio - a.x) / scale);
}

// Out here, 1 is lost beside the square of z in any precision.
bool F(is_far)(T z) {
    return fmax(fabs(z.x), fabs(z.y)) > 0x1p30f;
}

T F(sign)(T z) {
    z = isinf(hypot(z.x, z.y)) ? z / 2 : z;
    const R size = hypot(z.x, z.y);
    return size == 0 ? (T)(0) : z / size;
}

T F(sqrt)(T z) {
    if (z.x == 0 && z.y == 0) {
        return (T)(0, z.y);
    }
    if (isinf(z.y)) {
        return (T)(INFINITY, z.y);
    }
    // Scaling by an even power of 2 keeps the sum from overflow and from subnormal numbers.
    const R scale = F(is_far)(z) ? 0.5f : 0x1p32f;
    const T scaled = z * (scale * scale);
    const R large = sqrt((fabs(scaled.x) + hypot(scaled.x, scaled.y)) / 2) / scale;
    const R small = fabs(z.y) / (2 * large);
    return z.x >= 0 ? (T)(large, copysign(small, z.y)) : (T)(small, copysign(large, z.y));
}

T F(exp)(T z) {
    const R size = exp(z.x);
    if (z.y == 0 || z.x == -INFINITY) {
        return (T)(size, copysign((R)0, z.y));
    }
    return (T)(size * cos(z.y), size * sin(z.y));
}

T F(expm1)(T z) {
    if (fabs(z.x) > 1) {
        return F(exp)(z) - (T)(1, 0);
    }
    const R half_sine = sin(z.y / 2);
    return (T)(expm1(z.x) * cos(z.y) - 2 * half_sine * half_sine, exp(z.x) * sin(z.y));
}

T F(log)(T z) {
    const R scale = F(is_far)(z) ? 2 : 1;
    return (T)(log(hypot(z.x / scale, z.y / scale)) + log(scale), atan2(z.y, z.x));
}

// The logarithm of twice the magnitude, which the inverse functions approach far from 0.
R F(far_growth)(T z) {
    return F(log)(z).x + log((R)2);
}

T F(log1p)(T z) {
    if (2 * hypot(z.x, z.y) > 1) {
        return F(log)((T)(1 + z.x, z.y));
    }
    return (T)(log1p(z.x * (2 + z.x) + z.y * z.y) / 2, atan2(z.y, 1 + z.x));
}

T F(power)(T z, T w) {
    const T one = (T)(1, 0);
    if (w.y == 0 && w.x == rint(w.x) && fabs(w.x) <= 100) {
        T result = one;
        T factor = z;
        for (int n = (int)fabs(w.x); n > 0; n /= 2) {
            result = n % 2 != 0 ? F(multiply)(result, factor) : result;
            factor = F(multiply)(factor, factor);
        }
        if (w.x >= 0) {
            return result;
        }
        if (all(isfinite(result))) {
            return F(divide)(one, result);
        }
    }
    if (z.x == 0 && z.y == 0 && w.x > 0) {
        return (T)(0);
    }
    return F(exp)(F(multiply)(w, F(log)(z)));
}

T F(sinh)(T z) {
    return (T)(sinh(z.x) * cos(z.y), z.y == 0 ? z.y : cosh(z.x) * sin(z.y));
}

T F(cosh)(T z) {
    return (T)(cosh(z.x) * cos(z.y), z.y == 0 ? z.y : sinh(z.x) * sin(z.y));
}

T F(tanh)(T z) {
    // Out here the real part has rounded to 1, and sinh would soon overflow.
    if (fabs(z.x) > 20) {
        const R rest = isinf(z.x) ? 0 : 4 * sin(z.y) * cos(z.y) * exp(-2 * fabs(z.x));
        return (T)(copysign((R)1, z.x), rest);
    }
    const R t = tan(z.y);
    const R s = sinh(z.x);
    const R secant_squared = 1 + t * t;
    return (T)(secant_squared * sqrt(1 + s * s) * s, t) / (1 + secant_squared * s * s);
}

T F(sin)(T z) {
    return F(over_i)(F(sinh)(F(times_i)(z)));
}

T F(cos)(T z) {
    return F(cosh)(F(times_i)(z));
}

T F(tan)(T z) {
    return F(over_i)(F(tanh)(F(times_i)(z)));
}

T F(asin)(T z) {
    if (F(is_far)(z)) {
        return (T)(atan2(z.x, fabs(z.y)), copysign(F(far_growth)(z), z.y));
    }
    const T below = F(sqrt)((T)(1 - z.x, -z.y));
    const T above = F(sqrt)((T)(1 + z.x, z.y));
    return (T)(atan2(z.x, below.x * above.x - below.y * above.y),
               asinh(below.x * above.y - below.y * above.x));
}

T F(acos)(T z) {
    if (F(is_far)(z)) {
        return (T)(atan2(fabs(z.y), z.x), -copysign(F(far_growth)(z), z.y));
    }
    const T below = F(sqrt)((T)(1 - z.x, -z.y));
    const T above = F(sqrt)((T)(1 + z.x, z.y));
    return (T)(2 * atan2(below.x, above.x), asinh(above.x * below.y - above.y * below.x));
}

T F(acosh)(T z) {
    const T angle = F(acos)(z);
    return (T)(fabs(angle.y), copysign(angle.x, z.y));
}

T F(asinh)(T z) {
    return F(over_i)(F(asin)(F(times_i)(z)));
}

T F(atanh)(T z) {
    if (F(is_far)(z)) {
        const R real = any(isinf(z)) ? copysign((R)0, z.x) : F(divide)((T)(1, 0), z).x;
        const R size = hypot(z.x, z.y);
        const R shortfall = isinf(size) ? 0 : fabs(z.y) / size / size;
        return (T)(real, copysign(acos(shortfall), z.y));
    }
    return (F(log1p)(z) - F(log1p)(-z)) / 2;
}

T F(atan)(T z) {
    return F(over_i)(F(atanh)(F(times_i)(z)));
}
