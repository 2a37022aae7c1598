#include "world/layers/small_layers.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {
namespace {

bool is_sound_note(const std::string& name, const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  if (name.starts_with("account/")) return words.size() == 3;
  if (name.starts_with("invitation/")) return words.size() == 2;
  const auto is_number = [](const std::string& word) { return parse_number(word).has_value(); };
  return !name.starts_with("region/") || (words.size() == 4 && std::ranges::all_of(words, is_number));
}

}  // namespace

MaterialLayer::MaterialLayer(const Backing& backing, Palette& palette) : palette_(palette) {
  if (backing.store) palette_ = backing.store->load_palette();
}

void MaterialLayer::define(Material material, const MaterialInfo& info) {
  if (palette_.own().contains(material) && palette_[material] == info) return;
  if (is_frozen_) throw UsageError("in a fleet, materials can be added only as the game starts");
  palette_.define(material, info);
  ++revision_;
  unsaved_[material] = info;
}

void MaterialLayer::receive(Material material, const MaterialInfo& info) {
  palette_.define(material, info);
  ++revision_;
}

void MaterialLayer::renumber(const Palette& palette) {
  palette_ = palette;
  ++revision_;
  unsaved_ = palette.own();
}

void MaterialLayer::take_unsaved(std::uint64_t /*number*/, SaveBatch& batch) {
  for (const auto& entry : std::exchange(unsaved_, {}))
    batch.put("materials", std::int64_t(entry.first),
              [entry](StoreWriter& to) { to.put_material(entry.first, entry.second); });
}

std::optional<PlayerRecord> PlayerLayer::find(const std::string& name) const {
  if (const auto found = players_.find(name); found != players_.end()) return found->second;
  return backing_.store ? backing_.store->load_player(name) : std::nullopt;
}

void PlayerLayer::remember(const PlayerRecord& player) {
  if (std::exchange(players_[player.name], player) != player) unsaved_.insert(player.name);
}

void PlayerLayer::take_unsaved(std::uint64_t /*number*/, SaveBatch& batch) {
  for (const std::string& name : std::exchange(unsaved_, {}))
    batch.put("players", name, [player = players_[name]](StoreWriter& to) { to.put_player(player); });
}

std::map<std::string, std::string> NoteLayer::load() const {
  if (!backing_.store) return {};
  std::map<std::string, std::string> notes = backing_.store->load_notes();
  for (const auto& [name, text] : notes) {
    if (!is_sound_note(name, text))
      throw Error(fmt::format("the world's note '{}' is damaged; restore the world from a backup", name));
  }
  return notes;
}

void NoteLayer::put(const std::string& name, std::string text) {
  if (backing_.is_shared()) unheard_[name] = text;
  unsaved_[name] = std::move(text);
}

bool NoteLayer::receive(const std::string& name, const std::string& text, bool is_own) {
  if (const auto later = unheard_.find(name); later != unheard_.end()) {
    if (is_own && later->second == text) unheard_.erase(later);
    return false;
  }
  if (!text.empty() && !is_sound_note(name, text)) return false;
  if (regions_ && name.starts_with("region/")) {
    read_region(name, text, *regions_);
    ++regions_revision_;
  }
  return true;
}

void NoteLayer::read_region(const std::string& name, const std::string& text, std::map<std::string, Sphere>& regions) {
  const std::string subject = name.substr(name.find('/') + 1);
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  const auto number = [&](std::size_t i) { return require_number(name, words.at(i)); };
  regions.erase(subject);
  if (!text.empty()) regions[subject] = {{number(0), number(1), number(2)}, number(3)};
}

const std::map<std::string, Sphere>& NoteLayer::regions() {
  if (regions_) return *regions_;
  std::map<std::string, Sphere> found;
  for (const auto& [name, text] : load()) {
    if (name.starts_with("region/")) read_region(name, text, found);
  }
  return regions_.emplace(std::move(found));
}

void NoteLayer::protect(const std::string& name, const std::optional<Sphere>& region) {
  std::map<std::string, Sphere> now = regions();
  now.erase(name);
  if (region) now[name] = *region;
  regions_ = std::move(now);
  ++regions_revision_;
  put("region/" + name,
      region ? fmt::format("{} {} {} {}", region->centre.x, region->centre.y, region->centre.z, region->radius) : "");
}

CellMask NoteLayer::protected_in(const Lattice& lattice, const ChunkKey& key) {
  CellMask cells;
  for (int row = 0; row < chunk_rows && !backing_.holds(key); ++row) cells.add(row, UINT16_MAX);
  if (regions().empty()) return cells;
  const Sphere bounds = lattice.bounds(key);
  for (const auto& [name, region] : regions()) {
    if (region.touches(bounds)) cells |= cells_within(lattice, key, region);
  }
  return cells;
}

bool NoteLayer::protects(const Lattice& lattice, const Cell& cell) {
  if (!backing_.holds(cell.chunk())) return true;
  if (regions().empty()) return false;
  const Vec3 centre = lattice.centre(cell);
  return std::ranges::any_of(regions(), [&centre](const auto& entry) { return entry.second.distance_to(centre) <= 0; });
}

void NoteLayer::take_unsaved(std::uint64_t /*number*/, SaveBatch& batch) {
  for (const auto& note : std::exchange(unsaved_, {}))
    batch.put("notes", note.first, [note](StoreWriter& to) { to.put_note(note.first, note.second); });
}

void NoteLayer::check(WorldStore& store, WorldCheck& found) const {
  for (const auto& [name, text] : store.load_notes()) {
    if (!is_sound_note(name, text)) found.faults.push_back(fmt::format("its note '{}' is damaged", name));
  }
}

}  // namespace terrella
