#include "world/world_state.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "store/world_address.hpp"
#include "voxel/terrain/land_ahead.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_light.hpp"

namespace terrella {

Vec3 checked_point(const Vec3& point) {
  require_range("a point's distance from the centre", glm::length(point), 0, 1e9);
  return point;
}

Sphere checked_sphere(const Lattice& lattice, const Sphere& sphere) {
  const double widest = 512 * lattice.cell_size();
  require_range("the radius", sphere.radius, 0, std::max(widest, as_printed(widest)));
  return {checked_point(sphere.centre), sphere.radius};
}

WorldState::WorldState(const Planet& planet) : WorldState(Backing(), &planet) {}

WorldState::WorldState(const std::filesystem::path& path, Access access, const GeneratorCatalogue& generators)
    : WorldState(open_store(path, access, generators), access) {}

WorldState::WorldState(std::unique_ptr<WorldStore> store, Access access)
    : WorldState(backing_for(std::move(store), access), nullptr) {}

Backing WorldState::backing_for(std::unique_ptr<WorldStore> store, Access access) {
  Backing made = {std::move(store), access == Access::read ? Backing::Mode::read_only : Backing::Mode::writable};
  if (made.is_shared() && !made.store->served()->started_alone()) made.territory.emplace();
  return made;
}

// Without a planet, it takes the store's.
WorldState::WorldState(Backing backing, const Planet* planet)
    : backing_(std::move(backing)),
      ground_(backing_, planet != nullptr ? *planet : backing_.store->planet(), journal_) {
  for (const LayerTotals& stored : store() != nullptr ? store()->load_layers() : std::vector<LayerTotals>())
    piece_layer(stored);
  liquids_ = std::make_unique<Liquids>(*this, backing_);
  loose_ground_ = std::make_unique<LooseGround>(*this, backing_);
  layers_.insert(layers_.end(), {&liquids_->marks(), &loose_ground_->marks()});
}

WorldState::~WorldState() = default;

WorldLight& WorldState::light() {
  if (!light_) light_ = std::make_unique<WorldLight>(*this);
  return *light_;
}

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

LandAhead& WorldState::land_ahead() {
  if (!land_ahead_) land_ahead_ = std::make_unique<LandAhead>(terrain());
  return *land_ahead_;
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
