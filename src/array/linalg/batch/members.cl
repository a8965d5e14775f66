// What the kernels for batches of small matrices share. A team of work-items takes one member, a
// row or a column each.
//
// Defines: N          the rows and columns of a member
//          PITCH      the distance between its rows in a team's room
//          AREA       the distance between matrices there
//          TEAM       the work-items of a team, at least N
//          TEAMS      the teams of a group
//          IS_STAGED  1 if the teams' matrices fit in local memory; else they lie in `scratch`
// Needs:   field.cl
// Launch:  1-D, a group for every TEAMS members

#define TEAM_KERNEL kernel __attribute__((reqd_work_group_size(TEAM * TEAMS, 1, 1))) void

// A batch is a matrix with one more stride.
#define BATCH(a) global T *a, long a##_offset, long a##_apart, long a##_down, long a##_across
#define OF_MEMBER(a, i, j) a[a##_offset + member * a##_apart + (i)*a##_down + (j)*a##_across]

// Declares the work-item's place, and `shared`, the team's room for some matrices. A team past the
// end of the batch works on the last member, and stores nothing.
#define JOIN_TEAM(matrices)                           \
    const int team = get_local_id(0) / TEAM;          \
    const int own = get_local_id(0) % TEAM;           \
    const long slot = get_group_id(0) * TEAMS + team; \
    const long member = min(slot, count - 1);         \
    const bool stores = slot < count;                 \
    DECLARE_SHARED((matrices)*AREA)

#if IS_STAGED
#define SHARED local
#define DECLARE_SHARED(size)                                 \
    local T rooms[TEAMS][size] __attribute__((aligned(16))); \
    local T* shared = rooms[team]
#define MEET barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SHARED global
#define DECLARE_SHARED(size) global T* shared = scratch + slot * (size)
#define MEET barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// With all its loops unrolled, a row stays in registers. Other drivers than NVIDIA's take long to
// build that.
#if N * PARTS > 32
#define UNROLL
#elif USES_PTX
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("nounroll")
#endif
