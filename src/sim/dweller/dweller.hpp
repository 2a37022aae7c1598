#pragma once

#include <terrella/dweller/cells.hpp>
#include <terrella/sim/components.hpp>

#include "kinds/hex/hex_lattice.hpp"

namespace terrella {

bool is_supported(CellSource& cells, const CellDweller& dweller);

/// The layer in which a step from a layer enters a column, or nothing if it is refused.
std::optional<int> entry_layer(CellSource& cells, Column column, int layer);

/// Where a step leads, or nothing if it is refused. A dweller with no ground under it cannot step, so it cannot skip a
/// gap.
std::optional<CellDweller> try_step(const HexLattice& lattice, CellSource& cells, const CellDweller& dweller,
                                    bool backward = false);

/// The cell that it mines or fills.
Cell cell_in_front(const HexLattice& lattice, const CellDweller& dweller);

/// The block that a dweller would mine or place in this tick, which comes before any move.
std::optional<Brush> work_of(const HexLattice& lattice, CellSource& cells, const CellDweller& dweller,
                             const Input& input, Material material);

/// One tick: it works, turns or steps, if it is free to. Then it drops if it has nothing under it, and is lifted if an
/// edit has buried it.
void move_dweller(const HexLattice& lattice, CellSource& cells, CellDweller& dweller, const Input& input, bool works);

/// Moves a pose part of the way to a dweller's cell, so that it is seen to move.
void glide(const HexLattice& lattice, const CellDweller& dweller, Pose& pose);

/// The middle of its cell's floor, facing the column ahead.
Pose pose_of(const HexLattice& lattice, const CellDweller& dweller);
/// A dweller in the cell that holds a pose's feet, facing as nearly the same way as it can.
CellDweller dweller_at(const HexLattice& lattice, const Pose& pose);

}  // namespace terrella
