// One level of the scan that carries a filter's state from chunk to chunk. Each number is a double
// and its remainder.
//
// Defines: FAN  the stretches in a branch, which is a stretch of the next level
// Launch:  1-D, at least `count` items, one for each number of `out`; any group size
// Memory:  `ends` has the state that each of a line's `stretches` leaves, if it starts from rest.
//          With `totals`, `out` gets the same for each branch. Otherwise it gets the state at the
//          start of each stretch, given that of each branch in `starts`. transitions.hpp describes
//          `table`

double2 exact_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return (double2)(sum, (a - (sum - part)) + (b - part));
}

// Zeros are multiplied too, so that NaN reaches every later sample.
double2 add_carried(double2 sum, global const double2* column, global const double2* state,
                    int states) {
    for (int k = 0; k < states; ++k) {
        const double2 a = column[k * states];
        const double2 b = state[k];
        const double product = a.x * b.x;
        const double2 next = exact_sum(sum.x, product);
        sum = (double2)(next.x, sum.y + next.y + fma(a.x, b.x, -product) + a.x * b.y + a.y * b.x);
    }
    return sum;
}

kernel void carry_states(global double2* restrict out, global const double2* ends,
                         global const double2* starts, global const double2* table, int level,
                         int states, uint stretches, int totals, int has_starts, uint count) {
    const uint id = get_global_id(0);
    if (id >= count) {
        return;
    }
    const uint branches = (stretches + FAN - 1) / FAN;
    const uint results = totals ? branches : stretches;
    const uint line = id / states / results;
    const uint place = id / states % results;
    const uint branch = totals ? place : place / FAN;
    const int steps = totals ? min((uint)FAN, stretches - branch * FAN) : place % FAN;
    const int entries = states * states;
    global const double2* columns = table + level * FAN * entries + id % states;

    double2 sum = 0;
    if (has_starts) {
        sum = add_carried(sum, columns + steps * entries,
                          starts + (line * branches + branch) * states, states);
    }
    for (int k = 0; k < steps; ++k) {
        sum = add_carried(sum, columns + (steps - 1 - k) * entries,
                          ends + (line * stretches + branch * FAN + k) * states, states);
    }
    out[id] = exact_sum(sum.x, sum.y);
}
