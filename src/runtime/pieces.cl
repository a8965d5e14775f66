// Goes before a kernel whose launch is sent in pieces, each with an offset. OpenCL adds the offset
// to a work-item's number, but counts each piece's groups from 0.

#define get_group_id(axis) (get_global_id(axis) / get_local_size(axis))
