#include "world/world_state.hpp"

#include "base/hash.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace terrella {

WorldState::WorldState(const Planet& planet) : WorldState(Backing(), &planet) {}

WorldState::WorldState(const std::filesystem::path& path, Access access, const GeneratorCatalogue& generators)
    : WorldState(open_sqlite_store(path, access, generators), access) {}

WorldState::WorldState(std::unique_ptr<WorldStore> store, Access access)
    : WorldState({std::move(store), access == Access::write ? Backing::Mode::writable : Backing::Mode::read_only},
                 nullptr) {
  for (const LayerTotals& stored : backing_.store->load_layers()) piece_layer(stored);
}

// Without a planet, it takes the store's.
WorldState::WorldState(Backing backing, const Planet* planet)
    : backing_(std::move(backing)),
      ground_(backing_, planet != nullptr ? *planet : backing_.store->planet(), journal_) {}

PieceLayer& WorldState::piece_layer(const LayerTotals& totals) {
  const auto [entry, is_new] = piece_layers_.try_emplace(totals.name, backing_, lattice(), totals);
  if (is_new) layers_.push_back(&entry->second);
  return entry->second;
}

PieceLayer& WorldState::add_layer(const LayerType& type) {
  PieceLayer& layer = piece_layer({type.name});
  layer.set_type(type);
  return layer;
}

std::uint64_t WorldState::content_hash() const {
  std::uint64_t sum = 0;
  for (const Layer* layer : layers_) sum += layer->hash();
  return mix(parts().planet_hash(), sum);
}

WorldCheck WorldState::check() const {
  WorldCheck found;
  if (store() == nullptr) return found;
  store()->read_consistently([&] {
    store()->verify_container(found.faults);
    for (const Layer* layer : layers_) layer->check(*store(), found);
  });
  return found;
}

void WorldState::trim_memory() {
  constexpr std::size_t most_chunks = 4096;
  constexpr std::size_t most_records = 4096;
  if (terrain().loaded().size() > most_chunks) terrain().unload_if([](const ChunkKey&) { return true; });
  if (terrain().edits().records_in_memory() <= records_after_trimming_ + most_records) return;
  autosave_.forget_saved();
  records_after_trimming_ = terrain().edits().records_in_memory();
}

}  // namespace terrella
