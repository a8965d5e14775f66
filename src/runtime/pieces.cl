// Goes before a kernel whose 1-D launch is sent in pieces. A piece's number comes as the offset of
// a second dimension: NVIDIA's driver keeps only 32 bits of an offset, and none adds it to a
// group's number.
//
// Defines: PIECE_ITEMS  the work-items of each piece but the last, which are whole groups

#define PIECE_START (get_global_offset(1) * PIECE_ITEMS)
#define get_global_id(axis) (PIECE_START + get_global_id(axis))
#define get_group_id(axis) (PIECE_START / get_local_size(axis) + get_group_id(axis))
