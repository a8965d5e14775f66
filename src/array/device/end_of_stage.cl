// Follows the code of a stage, so that the next can define these in its own way.

#undef STAGE
#undef PARAMETERS
#undef ARGUMENTS
#undef WIDTH
#undef LANE_STEP
#undef ALIGNED
#undef INDEX
#undef COUNT
#undef WARP
