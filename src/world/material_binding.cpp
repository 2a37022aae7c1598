#include "world/material_binding.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

struct Renumbering {
  std::array<Material, Palette::size> now{};      // By a material's old number.
  std::array<Material, Palette::size> natural{};  // By the number that the game's generator gives now, what it gave.
  Palette palette;
  bool moves_any = false;

  Renumbering(const Palette& worlds, const Palette& games) : palette(games) {
    for (std::size_t i = 0; i < now.size(); ++i) now[i] = natural[i] = Material(i);
    const auto is_games = [&games](const std::string& name) {
      return std::ranges::any_of(games.own(), [&name](const auto& entry) { return entry.second.name == name; });
    };
    // Those that can keep their numbers go first, so that no other takes them.
    for (const auto& [number, info] : worlds.own()) {
      if (!palette.has(number) && !is_games(info.name)) palette.define(number, info);
    }
    for (const auto& [number, info] : worlds.own()) {
      const Material to = now[std::size_t(number)] = palette.number_for(info.name);
      if (!palette.has(to)) palette.define(to, info);
      if (is_games(info.name)) natural[std::size_t(to)] = number;
      moves_any = moves_any || to != number;
    }
  }

  bool apply_to(Edit& edit) const {
    bool has_changed = false;
    for (ChunkWrites& writes : edit.chunks) {
      for (CellWrite& write : writes.cells) {
        for (Material* material : {&write.before.material, &write.after.material})
          has_changed = std::exchange(*material, now[std::size_t(*material)]) != *material || has_changed;
      }
    }
    return has_changed;
  }
};

// An overlay is XORed with the generator's material, whose number may have moved too. So a cell may read as anything
// until these writes are made, and `hash` gains what makes up for that.
ChunkWrites renumbered_cells(Terrain& terrain, const ChunkKey& key, const Overlay& overlay, const Renumbering& numbers,
                             std::uint64_t& hash) {
  const Chunk natural = terrain.natural(key);
  const Chunk read = apply_overlay(natural, overlay);
  ChunkWrites writes = {key, {}};
  for (int i = 0; i < chunk_cells; ++i) {
    const Voxel was_natural = {natural[i].density, numbers.natural[std::size_t(natural[i].material)]};
    const Voxel was = {read[i].density,
                       Material(std::uint8_t(was_natural.material) ^ overlay.material[std::size_t(i)])};
    if (was_natural != natural[i])
      hash += hash_change(key, i, natural[i], read[i]) - hash_change(key, i, was_natural, was);
    const Voxel wanted = {was.density, numbers.now[std::size_t(was.material)]};
    if (wanted != read[i]) writes.cells.push_back({std::uint16_t(i), read[i], wanted});
  }
  return writes;
}

void renumber(WorldState& world, const Renumbering& numbers) {
  // The journal is read from the file.
  world.autosave().save();
  Terrain& terrain = world.terrain();
  Edit edit;
  std::uint64_t hash = 0;
  for (std::vector<ChunkKey> unvisited = terrain.edits().roots(); !unvisited.empty(); world.trim_memory()) {
    const EditRecord record = *terrain.edits().find(unvisited.back());
    unvisited.pop_back();
    for (int octant = 0; octant < 8; ++octant) {
      if (has_octant(record.children, octant)) unvisited.push_back(record.key.child(octant));
    }
    if (record.key.level > 0 || !record.overlay) continue;
    ChunkWrites writes = renumbered_cells(terrain, record.key, *record.overlay, numbers, hash);
    if (!writes.cells.empty()) edit.chunks.push_back(std::move(writes));
  }
  std::ranges::sort(edit.chunks, {}, &ChunkWrites::key);
  std::vector<JournalEntry> entries;
  for (std::int64_t from = 0; world.store() != nullptr;) {
    std::optional<JournalEntry> entry = world.store()->load_journal_entry(from);
    if (!entry) break;
    from = entry->id + 1;
    if (numbers.apply_to(entry->edit)) entries.push_back(std::move(*entry));
  }

  try {
    world.ground().write(edit);
    terrain.correct_edit_hash(hash);
    world.ground().history().rewrite([&numbers](Edit& stroke) { return numbers.apply_to(stroke); });
  } catch (const Error&) {
    world.autosave().abandon();
    throw;
  }
  for (JournalEntry& entry : entries) world.journal().rewrite(std::move(entry));
  world.materials().renumber(numbers.palette);
  world.autosave().save();
}

}  // namespace

void bind_materials(WorldState& world, const Palette& games) {
  const Renumbering numbers(world.terrain().palette(), games);
  if (numbers.moves_any && world.mode() != Backing::Mode::writable)
    throw Error("the world numbers its materials otherwise than the game does; open it for writing once, to mend that");
  if (numbers.moves_any && world.territory())
    throw Error(
        "the world numbers its materials otherwise than the game does; stop the whole fleet once, to mend that");
  if (numbers.moves_any) renumber(world, numbers);
  for (const auto& [number, material] : games.own()) world.materials().define(number, material);
}

}  // namespace terrella
