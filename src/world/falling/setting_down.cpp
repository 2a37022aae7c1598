// Grows a fallen piece out from the ground that it rests on, always into the open cell that fits it best.

#include <glm/gtc/quaternion.hpp>
#include <queue>

#include "world/falling/loose_piece.hpp"

namespace terrella {
namespace {

class Growth {
 public:
  Growth(TerrainReader& terrain, NoteLayer& notes, const LoosePiece& piece, const Vec3& position,
         const glm::dquat& turn)
      : terrain_(terrain),
        lattice_(terrain.lattice()),
        notes_(notes),
        piece_(piece),
        position_(position),
        turn_(glm::mat3_cast(glm::normalize(turn))) {
    own_.reserve(piece.cells.size());
    for (const auto& [cell, material] : piece.cells) own_[cell] = material;
  }

  std::vector<PlacedCell> run() {
    seed_on_ground();
    while (placed_.size() < piece_.cells.size() && (!queue_.empty() || seed_above())) take_next();
    share_out_materials();
    return std::move(placed_);
  }

 private:
  struct Candidate {
    double misfit;  // 0 within the piece, and otherwise its distance from that, in cells.
    std::size_t number;
    Cell cell;
    Material material;

    bool operator<(const Candidate& other) const {
      return std::tie(misfit, number) > std::tie(other.misfit, other.number);
    }
  };
  // Of a cell outside the piece that has yet to be measured.
  static constexpr double unmeasured = 1e-3;

  bool is_ground(const Cell& cell) { return lattice_.contains(cell.chunk()) && is_solid(terrain_.voxel(cell).density); }
  bool is_free(const Cell& cell) {
    return lattice_.contains(cell.chunk()) && !is_solid(terrain_.voxel(cell).density) &&
           !notes_.protects(lattice_, cell);
  }
  Vec3 where_it_was(const Cell& cell) const { return piece_.centre + (lattice_.centre(cell) - position_) * turn_; }

  // Air if the piece does not cover it.
  Material covering(const Cell& cell) {
    const auto [entry, is_new] = covers_.try_emplace(cell, Material::air);
    if (const auto found = is_new ? own_.find(lattice_.cell_at(where_it_was(cell))) : own_.end(); found != own_.end())
      entry->second = found->second;
    return entry->second;
  }

  void offer(const Cell& cell, Material beside) {
    if (offered_.contains(cell) || !is_free(cell)) return;
    offered_.insert(cell);
    const Material cover = covering(cell);
    queue_.push(
        {cover != Material::air ? 0 : unmeasured, offered_.size(), cell, cover != Material::air ? cover : beside});
  }

  void seed_on_ground() {
    absl::flat_hash_set<Cell> seen;
    std::vector<PlacedCell> ring;
    for (const auto& [cell, material] : piece_.cells) {
      if (std::ranges::all_of(cells_around(lattice_, cell), [this](const Cell& next) { return own_.contains(next); }))
        continue;
      const Cell now = lattice_.cell_at(position_ + turn_ * (lattice_.centre(cell) - piece_.centre));
      if (lattice_.contains(now.chunk()) && seen.insert(now).second) ring.push_back({now, material});
    }
    constexpr int widest_gap = 4;
    for (int gap = 0; gap <= widest_gap && queue_.empty(); ++gap) {
      for (const auto& [cell, material] : std::exchange(ring, {})) {
        for (const Cell& next : cells_around(lattice_, cell)) {
          if (is_ground(next)) offer(cell, material);
          if (lattice_.contains(next.chunk()) && seen.insert(next).second) ring.push_back({next, material});
        }
      }
    }
  }

  // It rests on nothing, or has filled all the room that there was.
  bool seed_above() {
    const Vec3 up = up_at(position_);
    for (; queue_.empty() && glm::length(position_) + lift_ < lattice_.ceiling();
         lift_ += lattice_.cell_size() / 2 + lift_ / 256)
      offer(lattice_.cell_at(position_ + up * lift_), piece_.cells.front().material);
    return !queue_.empty();
  }

  // A cell that joins on more of the piece, across a corner, is as good as part of it.
  double misfit_of(const Cell& cell) {
    if (std::ranges::any_of(cells_around(lattice_, cell), [this](const Cell& next) {
          return !offered_.contains(next) && is_free(next) && covering(next) != Material::air;
        }))
      return 0;
    const Vec3 was = where_it_was(cell);
    const Cell nearest = lattice_.cell_at(was);
    double least = 2 + glm::distance(was, piece_.centre) / lattice_.cell_size();
    if (!lattice_.contains(nearest.chunk())) return least;
    for (const Cell& next : cells_around(lattice_, nearest)) {
      if (own_.contains(next))
        least = std::min(least, glm::distance(was, lattice_.centre(next)) / lattice_.cell_size());
    }
    return least;
  }

  void take_next() {
    Candidate best = queue_.top();
    queue_.pop();
    if (best.misfit == unmeasured) {
      best.misfit = misfit_of(best.cell);
      if (best.misfit > 0) return queue_.push(best);
    }
    placed_.push_back({best.cell, best.material});
    for (const Cell& next : cells_around(lattice_, best.cell)) offer(next, best.material);
  }

  // Those that the piece covers have first call on the material that they ask for.
  void share_out_materials() {
    std::map<Material, int> left = piece_.counts();
    const auto take = [&left](Material material) {
      const auto found = left.find(material);
      if (found == left.end()) return Material::air;
      if (--found->second == 0) left.erase(found);
      return material;
    };
    for (const bool is_covered : {true, false}) {
      for (PlacedCell& placed : placed_) {
        if ((covering(placed.cell) != Material::air) == is_covered) placed.material = take(placed.material);
      }
    }
    for (PlacedCell& placed : placed_) {
      if (placed.material == Material::air) placed.material = take(left.begin()->first);
    }
  }

  TerrainReader& terrain_;
  const Lattice& lattice_;
  NoteLayer& notes_;
  const LoosePiece& piece_;
  Vec3 position_;
  glm::dmat3 turn_;
  absl::flat_hash_map<Cell, Material> own_;
  absl::flat_hash_map<Cell, Material> covers_;
  absl::flat_hash_set<Cell> offered_;
  std::priority_queue<Candidate> queue_;
  std::vector<PlacedCell> placed_;
  double lift_ = 0;
};

}  // namespace

Edit set_down(TerrainReader& terrain, NoteLayer& notes, const LoosePiece& piece, const Vec3& position,
              const glm::dquat& turn) {
  return set_cells(terrain, Growth(terrain, notes, piece, position, turn).run(), notes.protection(terrain.lattice()));
}

}  // namespace terrella
