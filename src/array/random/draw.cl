// Single random numbers, as draw.hpp describes them.
//
// Defines: F(name)  the name with the suffix of REAL
// Needs:   philox.cl and distributions.cl

HELPER REAL F(draw_uniform)(long key, long block, long choice) {
    uint words[4];
    philox(key, block, words);
    return fraction(bits_for(words, choice));
}

HELPER REAL F(draw_normal)(long key, long block, long choice) {
    uint words[4];
    REAL values[16 / sizeof(REAL)];
    philox(key, block, words);
    normal(words, values);
    return values[choice];
}

HELPER long F(draw_integer)(long key, long block, long choices) {
    uint words[4];
    philox(key, block, words);
    return below(words, choices);
}
