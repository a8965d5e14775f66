// Precedes the code of a launch that becomes a stage of passes.cl. Each stage's functions and types
// get names of their own, as those of its helpers do through F.
//
// Defines: STAGE  the end of those names
// Needs:   macros.cl

#define Team JOIN(Team_, STAGE)
#define Totals JOIN(Totals_, STAGE)
#define compute JOIN(compute_, STAGE)
#define is_within JOIN(is_within_, STAGE)
#define lanes_from JOIN(lanes_from_, STAGE)
#define lanes_within JOIN(lanes_within_, STAGE)
#define run_group JOIN(run_group_, STAGE)
#define share_totals JOIN(share_totals_, STAGE)
#define slot_start JOIN(slot_start_, STAGE)
#define start_totals JOIN(start_totals_, STAGE)
#define swap_word JOIN(swap_word_, STAGE)
#define sweep JOIN(sweep_, STAGE)
