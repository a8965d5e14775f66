// Real operations that OpenCL lacks. real.hpp is the host's twin, and gives the reasons.
//
// Defines: T and F, as fusion/source.hpp describes them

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
    const T quotient = rint((a - rest) / b);
    return rest != 0 && (rest < 0) != (b < 0) ? quotient - 1 : quotient;
}

T F(root)(T x, T n) {
    const bool is_odd = fabs(fmod(n, (T)2)) == 1;
    const T base = is_odd ? fabs(x) : x;
    const T guess = pow(base, 1 / n);
    const T correction = guess * (base / pow(guess, n) - 1) / n;
    const T result = isfinite(correction) ? guess + correction : guess;
    return is_odd ? copysign(result, x) : result;
}
