#include "world/layers/small_layers.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {
namespace {

bool is_sound_note(const std::string& name, const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  if (name.starts_with("account/")) return words.size() == 3;
  const auto is_number = [](const std::string& word) { return parse_number(word).has_value(); };
  return !name.starts_with("region/") || (words.size() == 4 && std::ranges::all_of(words, is_number));
}

}  // namespace

MaterialLayer::MaterialLayer(const Backing& backing, Palette& palette) : palette_(palette) {
  if (backing.store) palette_ = backing.store->load_palette();
}

void MaterialLayer::define(Material material, const MaterialInfo& info) {
  if (palette_.own().contains(material) && palette_[material] == info) return;
  palette_.define(material, info);
  ++revision_;
  unsaved_[material] = info;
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
