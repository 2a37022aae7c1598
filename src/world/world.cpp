#include <terrella/world/world.hpp>

#include "base/text.hpp"
#include "store/sql/planet_tables.hpp"
#include "store/world_address.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/game_record.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_light.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

std::optional<Hit> without_cell(const std::optional<RayHit>& hit) {
  return hit ? std::optional(Hit{hit->distance, hit->position, hit->normal, hit->material}) : std::nullopt;
}

}  // namespace

World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}
World::World(const Planet& planet) : state_(std::make_unique<WorldState>(planet)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::create(const std::filesystem::path& path, const Planet& planet) {
  create_world(path, planet);
  return World(std::make_unique<WorldState>(path, Access::write, generators_of(planet)));
}

World World::open(const std::filesystem::path& path, Access access,
                  const std::shared_ptr<const CustomLandscape>& landscape) {
  return World(std::make_unique<WorldState>(path, access, GeneratorCatalogue{landscape}));
}

World World::open_for(const Planet& games, const std::filesystem::path& path, Access access) {
  return World(std::make_unique<WorldState>(path, access, generators_of(games)));
}

World World::inspect(const std::filesystem::path& path) {
  return World(std::make_unique<WorldState>(path, Access::read, GeneratorCatalogue{.has_stand_ins = true}));
}

std::optional<std::string> World::backup(const std::filesystem::path& path, const std::filesystem::path& copy) {
  const PlanetRecord::Values values = copy_world(path, copy);
  return values.contains("landscape") ? std::optional(values.at("landscape")) : std::nullopt;
}

WorldInfo World::info() const {
  const WorldStore* store = state_->store();
  Saver::Status saving = state_->autosave().status();
  const auto game = state_->records().get_as<GameRecord>(GameRecord::record_name);
  return {.is_saved = store != nullptr,
          .format_version = store != nullptr ? store->format_version() : world_format_version,
          .generator_version = generator_of(planet()).type.version,
          .levels = state_->lattice().root_level() + 1,
          .saved_edits = state_->ground().edit_count_at(saving.saved_batch),
          .save_problem = std::move(saving.problem),
          .game = game.owner,
          .entities = game.entities};
}

WorldCheck World::check() const { return state_->check(); }

const Planet& World::planet() const { return state_->planet(); }
double World::cell_size() const { return state_->lattice().cell_size(); }
std::uint64_t World::content_hash() const { return state_->content_hash(); }

NatureRules World::rules() const { return state_->nature().rules(); }

void World::set_rules(const NatureRules& rules) {
  const bool starts_flow = rules.flow && !state_->nature().rules().flow;
  state_->nature().set_rules(rules);
  if (starts_flow) state_->liquids().wake_within({Vec3(0), HUGE_VAL});
}

Material World::add_material(const MaterialInfo& info) {
  const Material number = state_->terrain().palette().number_for(info.name);
  state_->materials().define(number, info);
  return number;
}

const MaterialInfo& World::material(Material material) const { return state_->terrain().palette()[material]; }

Material World::parse_material(std::string_view what, std::string_view name) const {
  return state_->terrain().palette().parse(what, name);
}

bool World::is_known(const Vec3& point, double within) const {
  return state_->mode() != Backing::Mode::mirror || std::ranges::any_of(state_->known_places, [&](const Sphere& known) {
           return known.distance_to(point) < -within;
         });
}

LightReading World::light_at(const Vec3& point) { return state_->light().at(checked_point(point)); }

Material World::material_at(const Vec3& point) {
  Terrain& terrain = state_->terrain();
  if (!is_inside(terrain, checked_point(point))) return Material::air;
  // Just under smooth ground, the nearest sample may be in the air.
  const double step = cell_size();
  for (int i = 0; i < 27; ++i) {
    const Vec3 offset((i + 1) % 3 - 1, (i / 3 + 1) % 3 - 1, (i / 9 + 1) % 3 - 1);
    const Material found = terrain.voxel(terrain.lattice().cell_at(point + offset * step)).material;
    if (found != Material::air) return found;
  }
  return Material::stone;
}

bool World::is_sea(const Vec3& point) const { return state_->generator().is_sea(checked_point(point)); }

std::string World::biome_at(const Vec3& point) const {
  return std::string(state_->generator().biome_at(up_at(checked_point(point))));
}

std::vector<River> World::rivers(std::size_t count) const {
  std::vector<River> found;
  for (auto& [basin, length, course] : state_->generator().rivers(count))
    found.push_back({basin, length, std::move(course)});
  return found;
}

std::array<std::int64_t, 256> World::count(const Vec3& centre, double radius) {
  const Lattice& lattice = state_->lattice();
  const Sphere sphere = checked_sphere(lattice, {centre, radius});
  std::array<std::int64_t, 256> counts{};
  for (const ChunkKey& key : lattice.chunks_within(sphere)) {
    state_->trim_memory();
    const Cells cells = state_->terrain().chunk(key).cells();
    cells_within(lattice, key, sphere).for_each([&](int index) { ++counts[cells.material[std::size_t(index)]]; });
  }
  counts[std::size_t(Material::air)] = 0;
  return counts;
}

std::optional<Hit> World::cast_ray(const Vec3& origin, const Vec3& direction, double max_distance) {
  require_range("the length of a ray's direction", glm::length(direction), 1e-100, 1e100);
  const Ray ray = {checked_point(origin), glm::normalize(direction)};
  // Beyond this, a ray has left all cells behind.
  const double limit = glm::length(origin) + 8 * planet().radius + 256 * cell_size();
  return without_cell(terrella::cast_ray(state_->terrain(), ray, std::min(max_distance, limit)));
}

std::optional<Hit> World::ground_at(const Vec3& point) {
  return without_cell(find_ground(state_->terrain(), up_at(checked_point(point))));
}

Tally World::write(const Brush& brush) {
  if (is_for_liquids(brush.tool)) state_->liquids().apply(brush);
  const Edit edit = resolve(state_->terrain(), brush);
  state_->ground().write(edit, {.brush = &brush});
  return edit.tally();
}

void World::keep_memory_flat() {
  constexpr double save_interval = 0.1;
  constexpr std::size_t most_records = 3072;
  state_->autosave().update(save_interval);
  if (state_->terrain().edits().records_in_memory() > most_records) save();
  state_->trim_memory();
}

Tally World::preview(const Brush& brush) { return resolve(state_->terrain(), brush).tally(); }

Tally World::apply(const Brush& brush) {
  if (is_for_liquids(brush.tool)) state_->liquids().apply(brush);
  return state_->ground().apply(brush);
}

bool World::undo() { return state_->ground().undo(); }
bool World::redo() { return state_->ground().redo(); }
std::int64_t World::edit_count() const { return state_->ground().edit_count(); }

void World::set_checkpoint() {
  state_->ground().set_checkpoint();
  state_->loose_ground().flights().set_checkpoint();
}

void World::restore_checkpoint() {
  state_->ground().restore_checkpoint();
  state_->loose_ground().flights().restore_checkpoint();
}

void World::update() { state_->autosave().update(); }
void World::save() { state_->autosave().save(); }

}  // namespace terrella
