#pragma once

#include "render/scene.hpp"
#include "ui/play/explorer.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

struct Rules;

/// One of a game's models, or the explorer, whose suit has a colour for each name. Null if it has no such one.
std::shared_ptr<const ModelData> model_for(const Rules& rules, Model model, std::string_view name = {});
/// From a FallingPiece's look. Null if there is nothing to draw.
std::shared_ptr<const ModelData> piece_model(const TerrainReader& terrain, std::span<const std::uint8_t> look);

}  // namespace terrella
