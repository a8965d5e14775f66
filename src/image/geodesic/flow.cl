// How a cell takes from its neighbours. The macros serve scalars and vectors alike.
//
// Defines: T     the type of a cell
//          FLOW  the position of the rule in Flow

#define IS_FADING (FLOW == 1)
#define IS_BITS (FLOW == 2)

// GATHER adds one neighbour to what has reached a cell, which starts as the cell's own value.
// RAISE then gives the cell's new value, of type V. Oclgrind 21.10 miscomputes `max` of a vector of
// integers and a scalar, so constants take that type.
#if IS_BITS
#define SHIFTED(bits, shift) ((shift) >= 0 ? (bits) >> (shift) : (bits) << -(shift))
#define GATHER(reached, neighbour, shift) ((reached) | SHIFTED(neighbour, shift))
#define RAISE(V, own, reached, ceiling) ((own) | ((reached) & (ceiling)))
#else
#define GATHER(reached, neighbour, shift) max(reached, neighbour)
#if IS_FADING
#define RAISE(V, own, reached, ceiling) max(own, min(max(reached, (V)1) - (V)1, ceiling))
#else
#define RAISE(V, own, reached, ceiling) max(own, min(reached, ceiling))
#endif
#endif

// A cell after following a link to itself as far as it goes. Each turn doubles the distance.
T follow_within(T own, T ceiling, int shift) {
#if IS_BITS
    for (; shift != 0 && abs(shift) < 8 * sizeof(T); shift *= 2) {
        own |= ceiling & SHIFTED(own, shift);
        ceiling &= SHIFTED(ceiling, shift);
    }
#endif
    return own;
}
