// Goes before a kernel whose 1-D launch is sent in pieces. NVIDIA's driver keeps only 32 bits of an
// offset, and none adds it to a group's number. So the offsets of the two unused dimensions bring
// the piece's number, and the number of groups in all the pieces.
//
// Defines: PIECE_ITEMS  the work-items of each piece but the last, which are whole groups

#define PIECE_START (get_global_offset(1) * PIECE_ITEMS)
#undef get_global_id
#define get_global_id(axis) (PIECE_START + get_global_id(axis))
#define get_group_id(axis) (PIECE_START / get_local_size(axis) + get_group_id(axis))
#define get_num_groups(axis) get_global_offset(2)
