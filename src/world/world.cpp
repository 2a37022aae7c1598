#include <terrella/world/world.hpp>

#include "base/text.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

Vec3 checked(const Vec3& point) {
  require_range("a point's distance from the centre", glm::length(point), 0, 1e9);
  return point;
}

std::optional<Hit> without_cell(const std::optional<RayHit>& hit) {
  return hit ? std::optional(Hit{hit->distance, hit->position, hit->normal, hit->material}) : std::nullopt;
}

}  // namespace

World::World(std::unique_ptr<WorldState> open) : open_(std::move(open)) {}
World::World(const Planet& planet) : open_(std::make_unique<WorldState>(planet)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::create(const std::filesystem::path& path, const Planet& planet) {
  create_world_file(path, planet);
  return World(std::make_unique<WorldState>(path, Access::write, generators_of(planet)));
}

World World::open(const std::filesystem::path& path, Access access,
                  const std::shared_ptr<const CustomLandscape>& landscape) {
  return World(std::make_unique<WorldState>(path, access, GeneratorCatalogue{landscape}));
}

const Planet& World::planet() const { return open_->planet(); }
double World::cell_size() const { return open_->lattice().cell_size(); }
std::uint64_t World::content_hash() const { return open_->terrain().content_hash(); }

Material World::add_material(const MaterialInfo& info) {
  const Material number = open_->terrain().palette().number_for(info.name);
  open_->define_material(number, info);
  return number;
}

const MaterialInfo& World::material(Material material) const { return open_->terrain().palette()[material]; }

Material World::material_at(const Vec3& point) {
  Terrain& terrain = open_->terrain();
  if (!is_inside(terrain, checked(point))) return Material::air;
  // Just under smooth ground, the nearest sample may be in the air.
  const double step = cell_size();
  for (int i = 0; i < 27; ++i) {
    const Vec3 offset((i + 1) % 3 - 1, (i / 3 + 1) % 3 - 1, (i / 9 + 1) % 3 - 1);
    const Material found = terrain.voxel(terrain.lattice().cell_at(point + offset * step)).material;
    if (found != Material::air) return found;
  }
  return Material::stone;
}

bool World::is_sea(const Vec3& point) const { return open_->generator().is_sea(checked(point)); }

std::optional<Hit> World::cast_ray(const Vec3& origin, const Vec3& direction, double max_distance) {
  require_range("the length of a ray's direction", glm::length(direction), 1e-100, 1e100);
  const Ray ray = {checked(origin), glm::normalize(direction)};
  // Beyond this, a ray has left all cells behind.
  const double limit = glm::length(origin) + 8 * planet().radius + 256 * cell_size();
  return without_cell(terrella::cast_ray(open_->terrain(), ray, std::min(max_distance, limit)));
}

std::optional<Hit> World::ground_at(const Vec3& point) {
  return without_cell(find_ground(open_->terrain(), up_at(checked(point))));
}

Tally World::apply(const Brush& brush) { return open_->apply(brush); }
bool World::undo() { return open_->undo(); }
bool World::redo() { return open_->redo(); }
std::int64_t World::edit_count() const { return open_->edit_count(); }
void World::set_checkpoint() { open_->set_checkpoint(); }
void World::restore_checkpoint() { open_->restore_checkpoint(); }
void World::update() { open_->update(); }
void World::save() { open_->save(); }

}  // namespace terrella
