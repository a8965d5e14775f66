#pragma once

// A tiled job across the ranks. It goes in rounds, in which each rank takes an equal share of the
// next rows through its own pipeline, and rank 0 then collects the results.

#include "scale/pipeline.hpp"
#include "scale/world.hpp"

namespace pinion::scale {

/// A collective call. If every rank has a source, such as a shared file, each reads its own rows;
/// otherwise rank 0 must have one, and sends them. Only rank 0 opens a sink and gets a result.
std::optional<Array> run_tiled(World& world, Job job, Source* source, const OpenSink& open_sink);

}  // namespace pinion::scale
