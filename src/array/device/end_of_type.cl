// Follows a file of helpers, so that it can be included again for another type.

#undef T
#undef V
#undef U
#undef M
#undef R
#undef SIZE
#undef SIGNED
#undef F
