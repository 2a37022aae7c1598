#include "world/falling/loose_ground.hpp"

#include "base/hash.hpp"
#include "world/falling/slump.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// The headings of its CellMarks.
constexpr std::size_t cut_mark = 0;
constexpr std::size_t grain_mark = 1;

// What is tall for its base is given a push, the way that it leans. Or a tree would stand on its stump.
Vec3 toppling_spin(const Lattice& lattice, const LoosePiece& piece) {
  const LocalFrame frame = LocalFrame::at(piece.centre);
  std::vector<Vec3> offsets(piece.cells.size());
  std::ranges::transform(piece.cells, offsets.begin(),
                         [&](const PlacedCell& placed) { return lattice.centre(placed.cell) - piece.centre; });
  const auto height_of = [&frame](const Vec3& offset) { return glm::dot(offset, frame.up); };
  const Vec3 foot = std::ranges::min(offsets, {}, height_of);
  double width = 0;
  for (const Vec3& offset : offsets) {
    if (height_of(offset - foot) < 1.5 * lattice.cell_size()) width = std::max(width, glm::distance(offset, foot));
  }
  const double slenderness = 1 - (width + lattice.cell_size()) / std::max(-height_of(foot), 1e-3);
  const double heading = 360 * unit_interval(mix(0, std::uint64_t(piece.cells.front().cell.index())), 0);
  const Vec3 lean = flatten(-foot, frame.up) + frame.bearing(heading) * (0.3 * lattice.cell_size());
  return glm::cross(frame.up, up_at(lean)) * (0.8 * std::max(slenderness, 0.0));
}

bool is_too_wide(const Lattice& lattice, const LoosePiece& piece) {
  constexpr double furthest_cells = 128;
  return std::ranges::any_of(piece.cells, [&](const PlacedCell& placed) {
    return glm::distance(lattice.centre(placed.cell), piece.centre) > furthest_cells * lattice.cell_size();
  });
}

}  // namespace

LooseGround::LooseGround(WorldState& world, const Backing& backing)
    : world_(world),
      backing_(backing),
      marks_(backing, world.lattice(), "falling/cut/"),
      flights_(backing, world.records(), world.terrain()),
      chunks_(world.terrain(), world.notes()),
      search_(world.lattice(), chunks_),
      listening_(world.ground().listen([this](const Edit& edit, const EditSource&) { note_edit(edit); })) {}

void LooseGround::note_edit(const Edit& edit) {
  search_.forget();
  if (!world_.nature().rules().falling) return;
  for (const auto& [key, writes] : edit.chunks) {
    CellMarks::Marks cells;
    for (const auto& [index, before, after] : writes) {
      if (before.material == after.material) continue;
      if (after.material == Material::air) cells[cut_mark].add(index);
      if (is_loose(after.material)) cells[grain_mark].add(index);
    }
    if (cells == CellMarks::Marks()) continue;
    const CellMarks::Rank rank = marks_.rank_of(key);
    for (const std::size_t heading : {cut_mark, grain_mark}) marks_.add(rank, heading, cells[heading]);
  }
}

bool LooseGround::is_awake() {
  return world_.nature().rules().falling && backing_.mode == Backing::Mode::writable && !marks_.all().empty();
}

int LooseGround::tick(const Veto& veto) {
  // In rows, for the tick and for each chunk.
  constexpr int most_work = 8'000;
  constexpr int chunk_work = 300;
  constexpr int ticks_per_slump = 3;
  if (!is_awake()) return 0;
  chunks_.tidy();
  const std::size_t before = flights_.all().size();
  search_.work = 0;
  for (auto next = marks_.all().begin();
       next != marks_.all().end() && search_.work < most_work && flights_.all().size() < most_flights;) {
    const CellMarks::Rank rank = next->first;
    const CellMask cut = next->second[cut_mark];
    bool is_finished = true;
    try {
      is_finished = cut.empty() || check_cut(rank.second, cut, veto);
    } catch (const Error&) {
      marks_.clear(rank);
      throw;
    }
    if (!cut.empty()) search_.work += chunk_work;
    if (!cut.empty() && is_finished) marks_.remove(rank, cut_mark, cut);
    next = is_finished ? marks_.all().upper_bound(rank) : marks_.all().lower_bound(rank);
  }
  if (++ticks_ % ticks_per_slump == 0) let_slump();
  return int(flights_.all().size() - before);
}

std::vector<GroundRun> LooseGround::beside_cut(const ChunkKey& key, const CellMask& cut) {
  GroundChunk& chunk = chunks_[key];
  std::vector<GroundRun> solid;
  std::vector<GroundRun> open;
  std::map<GroundChunk*, CellMask> grains;
  const auto note_grains = [&grains](const GroundRun& run) {
    if (const unsigned cells = run.cells & run.chunk->loose[run.row]; cells != 0) grains[run.chunk].add(run.row, cells);
  };
  for (int row = 0; row < chunk_rows; ++row) {
    if (cut[row] == 0) continue;
    chunks_.for_each_beside({&chunk, row, cut[row]}, [&](const GroundRun& next) {
      const unsigned is_solid = next.chunk->solid[next.row];
      const unsigned was_open =
          next.cells & (~is_solid | next.chunk->foliage[next.row]) & (next.chunk == &chunk ? ~cut[next.row] : ~0U);
      if ((next.cells & is_solid) != 0) solid.push_back({next.chunk, next.row, next.cells & is_solid});
      if (was_open != 0) open.push_back({next.chunk, next.row, was_open});
      note_grains(next);
    });
  }
  for (const GroundRun& run : open) {
    chunks_.for_each_beside(run, [&](const GroundRun& next) {
      note_grains(next);
      // The cells of a thin trunk that slants across the grid may meet only at their edges.
      if (const unsigned cells = next.cells & next.chunk->trunk[next.row]; cells != 0)
        solid.push_back({next.chunk, next.row, cells});
    });
  }
  for (const auto& [owner, cells] : grains) marks_.add(marks_.rank_of(owner->key()), grain_mark, cells);
  return solid;
}

bool LooseGround::check_cut(const ChunkKey& key, const CellMask& cut, const Veto& veto) {
  const std::vector<GroundRun> runs = beside_cut(key, cut);
  // Trunks go first, since a search through their leaves would find them held.
  for (const bool are_trunks : {true, false}) {
    for (const auto& [chunk, row, cells] : runs) {
      for (unsigned left = are_trunks ? cells & chunk->trunk[row] : cells; left != 0; left &= left - 1) {
        const std::vector<Cell> loose =
            search_.unsupported_at(*chunk, row * chunk_size + std::countr_zero(left), are_trunks);
        if (loose.empty()) continue;
        LoosePiece piece = LoosePiece::of(world_.terrain(), loose);
        const std::uint64_t edits = world_.terrain().edit_hash();
        const bool stays = is_too_wide(world_.lattice(), piece) || (veto && veto(piece));
        search_.work += 200 + 4 * int(loose.size());
        if (world_.terrain().edit_hash() != edits) return stays;
        if (stays) continue;
        std::vector<PlacedCell> gone = piece.cells;
        for (PlacedCell& placed : gone) placed.material = Material::air;
        const PieceMotion motion = {.position = piece.centre, .spin = toppling_spin(world_.lattice(), piece)};
        world_.ground().write(set_cells(world_.terrain(), gone));
        flights_.add(std::move(piece), motion);
        return false;
      }
    }
  }
  return true;
}

void LooseGround::let_slump() {
  constexpr std::size_t most_grains = 120;
  std::vector<Cell> grains;
  std::vector<std::pair<CellMarks::Rank, CellMask>> taken;
  for (auto next = marks_.all().rbegin(); next != marks_.all().rend() && grains.size() < most_grains; ++next) {
    const auto& [rank, cells] = *next;
    if (cells[grain_mark].empty()) continue;
    const GroundChunk& chunk = chunks_[rank.second];
    std::vector<int> indices;
    cells[grain_mark].for_each([&indices](int index) { indices.push_back(index); });
    std::ranges::sort(indices, std::greater(), [&chunk](int index) { return chunk.height_of(index); });
    indices.resize(std::min(indices.size(), most_grains - grains.size()));
    CellMask& mask = taken.emplace_back(rank, CellMask()).second;
    for (const int index : indices) {
      mask.add(index);
      grains.push_back(cell_in(rank.second, index));
    }
  }
  for (const auto& [rank, cells] : taken) marks_.remove(rank, grain_mark, cells);
  const Edit edit = slump(world_.terrain(), world_.notes(), std::move(grains));
  if (!edit.empty()) world_.ground().write(edit);
}

void LooseGround::follow_territory(const Regions& gained) {
  search_.forget();
  chunks_.clear();
  marks_.follow_territory(gained);
  flights_.follow_territory(gained);
}

void LooseGround::land(int number) {
  const auto& [piece, motion] = flights_.all().at(number);
  world_.ground().write(set_down(world_.terrain(), world_.notes(), piece, motion.position, motion.turn));
  flights_.remove(number);
}

}  // namespace terrella
