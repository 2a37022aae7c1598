#pragma once

#include "exchange/meshes/solid_export.hpp"

namespace terrella {

/// The sea's surface for an export, in the same frame as its ground: a sheet wherever the natural ground is under
/// water, whose edges run on a little way under the land. It is empty if the plan holds no sea.
SolidMesh build_sea(const PlanetParts& parts, const ExportPlan& plan, JobPool& jobs);

}  // namespace terrella
