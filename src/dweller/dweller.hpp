#pragma once

#include <optional>

#include "hex/hex_kind.hpp"
#include "sim/components.hpp"

namespace terrella {

/// Lives in one cell of hex terrain, and moves a cell or a side at a time.
struct CellDweller {
  Heading heading;
  int layer = 0;
  int busy = 0;     ///< Ticks until it can act again.
  int falling = 0;  ///< Ticks since it last dropped a cell or stood on one.

  Cell cell() const { return HexKind::cell(heading.column, layer); }
  bool operator==(const CellDweller&) const = default;
};

/// What a dweller is asked to do. It does one thing at a time.
struct DwellerInput {
  int step = 0;  ///< 1 forward, -1 back.
  int turn = 0;  ///< 1 left, -1 right.
  bool mine = false;
  bool place = false;
};

bool is_supported(CellSource& cells, const CellDweller& dweller);

/// Where a step leads, or nothing if it is refused.
///
/// A dweller with no ground under it cannot step, so it cannot skip a gap. If the cell ahead is solid it tries the one
/// above that, and so climbs at most one block.
std::optional<CellDweller> try_step(const HexKind& kind, CellSource& cells, const CellDweller& dweller,
                                    bool backward = false);

/// The cell that it mines or fills.
Cell cell_in_front(const HexKind& kind, const CellDweller& dweller);

/// The middle of its cell's floor, facing the column ahead.
Pose pose_of(const HexKind& kind, const CellDweller& dweller);
/// A dweller in the cell that holds a pose's feet, facing as nearly the same way as it can.
CellDweller dweller_at(const HexKind& kind, const Pose& pose);

}  // namespace terrella
