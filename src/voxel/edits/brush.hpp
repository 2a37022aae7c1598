#pragma once

#include <span>
#include <string_view>
#include <terrella/terrain/brush.hpp>

#include "voxel/edits/brush_shape.hpp"
#include "voxel/edits/edit.hpp"

namespace terrella {

class Terrain;
class Lattice;

inline bool is_for_liquids(Tool tool) { return tool == Tool::pour || tool == Tool::drain; }

/// Encloses every cell that a brush may change.
Sphere reach_of(const Brush& brush, const Lattice& lattice);

/// Throws a UsageError for a brush that is out of range.
void validate(const Brush& brush, const Terrain& terrain);

/// Validates a brush, and works out what it would change, loading chunks as needed. Bedrock is left alone.
Edit resolve(Terrain& terrain, const Brush& brush);

/// Whether a brush changes each cell by itself, with arithmetic that is the same on every platform.
bool is_portable(const Brush& brush);

/// What a valid, portable brush would change in one chunk, if that held these cells.
ChunkWrites resolve_in(Terrain& terrain, const Brush& brush, const ChunkKey& key, const Chunk& cells);

std::string_view name_of(Tool tool);
/// Of a built-in shape.
std::string_view name_of(Shape shape);
/// These take any letter case, and throw a UsageError that starts with `what`.
Tool parse_tool(std::string_view what, std::string_view name);
Shape parse_shape(std::string_view what, std::string_view name);

}  // namespace terrella
