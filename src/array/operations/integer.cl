// Integer operations with a defined result for every operand. integer.hpp is the host's twin.
//
// Defines: T, U, F and SIGNED, as device/source.hpp describes them

// A zero divisor has been refused before the launch, but for elements whose result is not used.
T F(divide)(T a, T b) {
    return b == 0 || (SIGNED && b == (T)-1) ? (T)(0 - (U)a) : (T)(a / b);
}

T F(remainder)(T a, T b) {
    return b == 0 || (SIGNED && b == (T)-1) ? (T)0 : (T)(a % b);
}

bool F(rounds_up)(T a, T b) {
    return F(remainder)(a, b) != 0 && (a < 0) != (b < 0);
}

T F(floor_divide)(T a, T b) {
    return F(divide)(a, b) - (F(rounds_up)(a, b) ? 1 : 0);
}

T F(modulo)(T a, T b) {
    return F(remainder)(a, b) + (F(rounds_up)(a, b) ? b : 0);
}

T F(power)(T base, T exponent) {
    ulong result = 1;
    for (ulong factor = (ulong)base; exponent > 0; exponent /= 2) {
        result *= exponent % 2 != 0 ? factor : 1;
        factor *= factor;
    }
    return (T)result;
}

bool F(shifts_out)(T count) {
    return (U)count >= 8 * sizeof(T);
}

T F(shift_left)(T a, T count) {
    return F(shifts_out)(count) ? (T)0 : (T)((U)a << count);
}

T F(shift_right)(T a, T count) {
    if (F(shifts_out)(count)) {
        return a < 0 ? (T)-1 : (T)0;
    }
    return a >> count;
}
