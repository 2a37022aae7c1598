#include "world/falling/loose_piece.hpp"

#include "store/codec.hpp"

namespace terrella {
namespace {

// With less detail, until it fits.
Bytes look_of(TerrainReader& terrain, const LoosePiece& piece) {
  const Lattice& lattice = terrain.lattice();
  std::map<ChunkKey, std::map<std::uint16_t, Voxel>> voxels;
  const auto add = [&](const Cell& cell) { voxels[cell.chunk()][std::uint16_t(cell.index())] = terrain.voxel(cell); };
  for (const PlacedCell& placed : piece.cells) {
    add(placed.cell);
    if (!lattice.has_partial_cells()) continue;
    for (const Cell& next : cells_around(lattice, placed.cell)) {
      if (lattice.contains(next.chunk()) && !is_solid(terrain.voxel(next).density)) add(next);
    }
  }
  for (int plainness = 0; plainness < 4; ++plainness) {
    Edit edit;
    for (const auto& [key, cells] : voxels) {
      std::vector<CellWrite>& writes = edit.chunks.emplace_back(ChunkWrites{key, {}}).cells;
      for (auto [index, voxel] : cells) {
        const bool solid = is_solid(voxel.density);
        if (plainness >= 1) voxel.density = std::uint8_t(std::clamp<int>(voxel.density, 96, 159) / 8 * 8 + 4);
        if (plainness >= 2) voxel.density = solid ? 255 : 0;
        if (plainness >= 3 && solid) voxel.material = piece.cells.front().material;
        writes.push_back({index, {}, voxel});
      }
    }
    if (Bytes look = to_bytes(std::pair(piece.centre, encode(edit))); look.size() <= LoosePiece::largest_look)
      return look;
  }
  return {};
}

}  // namespace

LoosePiece LoosePiece::of(TerrainReader& terrain, std::span<const Cell> cells) {
  LoosePiece piece;
  piece.cells.reserve(cells.size());
  for (const Cell& cell : cells) {
    piece.cells.push_back({cell, terrain.voxel(cell).material});
    piece.centre += terrain.lattice().centre(cell) / double(cells.size());
  }
  piece.look = look_of(terrain, piece);
  return piece;
}

std::map<Material, int> LoosePiece::counts() const {
  std::map<Material, int> found;
  for (const PlacedCell& placed : cells) ++found[placed.material];
  return found;
}

std::optional<PieceLook> PieceLook::read(std::span<const std::uint8_t> bytes, const Lattice& lattice) {
  constexpr std::size_t largest_edit = 2 << 20;
  const auto parts = from_bytes<std::pair<Vec3, Bytes>>(bytes);
  std::optional<Edit> edit = parts ? decode_edit(parts->second, largest_edit) : std::nullopt;
  if (!parts || !edit || std::ranges::any_of(edit->chunks, [&lattice](const ChunkWrites& writes) {
        return writes.key.level != 0 || !lattice.contains(writes.key);
      }))
    return std::nullopt;
  return PieceLook{parts->first, std::move(*edit)};
}

}  // namespace terrella
