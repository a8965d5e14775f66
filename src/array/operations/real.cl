// Real operations that OpenCL lacks. real.hpp is the host's twin, and gives the reasons.
//
// Defines: T and F, as device/source.hpp describes them

// A lane at a time: PoCL's fmod of vectors gives NaN when the quotient overflows.
T F(remainder)(T a, T b) {
    return fmod(a, b);
}

T F(modulo)(T a, T b) {
    const T rest = fmod(a, b);
    if (rest == 0) {
        return copysign((T)0, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

T F(floor_divide)(T a, T b) {
    if (b == 0) {
        return a / b;
    }
    const T rest = fmod(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
    const T below = floor(quotient);
    return copysign(2 * (quotient - below) > 1 ? below + 1 : below, a / b);
}

T F(root)(T x, T n) {
    const bool is_odd = fabs(fmod(n, (T)2)) == 1;
    if (x < 0 && !is_odd) {
        return NAN;
    }
    const T base = fabs(x);
    const T guess = pow(base, 1 / n);
    const T correction = guess * (log(base / pow(guess, n)) / n);
    const T result = isfinite(correction) ? guess + correction : guess;
    return is_odd ? copysign(result, x) : result;
}
