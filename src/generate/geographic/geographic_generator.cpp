#include "generate/geographic/geographic_generator.hpp"

#include "generate/geographic/features/ores.hpp"
#include "generate/geographic/stages.hpp"
#include "generate/heightmap/heightmap.hpp"
#include "generate/heightmap/inset_roofs.hpp"

namespace terrella::geographic {
namespace {

constexpr double max_cave_spacing = 2.9;

class GeographicGenerator final : public Generator {
 public:
  GeographicGenerator(std::unique_ptr<const Stages> stages, const Lattice& lattice)
      : Generator(lattice, traits_of(*stages)),
        stages_(std::move(stages)),
        plan_(stages_->plan),
        columns_(stages_->columns) {}

  Filling classify_with(const ChunkKey& key, Room room) const override {
    const Sphere sphere = lattice().bounds(key);
    const double spacing = lattice().spacing(key.level);
    const auto [bottom, top, breadth] = span_of(key, sphere);
    const double near = fringe(key.level) + stages_->bedding.ledge_reach();
    const double hollow = std::max(traits().cave_depth, room.below);
    if (bottom > highest() + headroom(key.level) + near + room.above) return Filling::air;
    if (top < lowest() - hollow - near) return Filling::rock;

    const Vec3 up = up_at(sphere.centre);
    const double angle = breadth / std::max(radius() + bottom, 0.3 * radius());
    const Columns::Extent ground = columns_.extent(up, angle, key.level);
    const double stray = key.level == 0 ? 0 : stray_near(up, angle, spacing);
    // Density follows the distance from a slope, so the steeper that is, the further up and down it reaches.
    const double slack = near + stray + std::min<double>(ground.highest - ground.lowest, 32 * lattice().cell_size());
    const double above = bottom - ground.highest - slack - room.above;
    const double below = ground.lowest - top - slack;
    const bool is_small = sphere.radius < 64;
    if (above > 0) {
      const bool is_bare = above > tallest() || (key.level == 0 && !stages_->plants.may_reach(sphere, spacing));
      return is_bare ? Filling::air : Filling::mixed;
    }
    if (below <= 0) return Filling::mixed;
    if (below <= std::max(stages_->tunnel_depth, room.below)) return Filling::buried;
    const Sphere fringed = {sphere.centre, sphere.radius + fringe(key.level)};
    return below > hollow || (is_small && !stages_->caverns.may_reach(fringed)) ? Filling::rock : Filling::buried;
  }

  void sample(std::span<const Vec3> directions, double spacing, std::span<Surface> ground) const override {
    sample_with_liquids(directions, spacing, ground, {});
  }

  void sample_with_liquids(std::span<const Vec3> directions, double spacing, std::span<Surface> ground,
                           std::span<LiquidKind> liquids) const override {
    std::vector<Land> land(directions.size());
    std::vector<Climate::Place> places(directions.size());
    stages_->relief.sample(directions, std::max(spacing, plan_.cell), land);
    stages_->climate.sample(directions, land, std::max(spacing, plan_.cell), places);
    std::vector<float> heights(spacing == 0 ? directions.size() : 0);
    if (spacing == 0) sample_heights(directions, 0, heights);
    const auto or_rock = [this](Material material) {
      return material == Material::air ? plan_.style.rocks[0] : material;
    };
    for (std::size_t i = 0; i < directions.size(); ++i)
      ground[i] = {spacing == 0 ? heights[i] : land[i].height, or_rock(places[i].covering.cover),
                   or_rock(places[i].covering.soil)};
    for (std::size_t i = 0; i < liquids.size(); ++i) {
      if (land[i].edge < 0 && land[i].level > 0) liquids[i] = land[i].is_lava ? LiquidKind::lava : LiquidKind::water;
    }
  }

  void sample_heights(std::span<const Vec3> directions, double spacing, std::span<float> heights) const override {
    if (spacing > 0) return Generator::sample_heights(directions, spacing, heights);
    std::ranges::transform(read_columns(directions, 0), heights.begin(), &Column::height);
  }

  bool may_have_liquids(const Sphere& sphere, int level, LiquidPart part) const override {
    const double bottom = glm::length(sphere.centre) - sphere.radius - radius();
    if (bottom > highest() || bottom + 2 * sphere.radius < stages_->abyss()) return false;
    const Columns::Extent ground =
        columns_.extent(up_at(sphere.centre), sphere.radius / std::max(radius() + bottom, 0.3 * radius()), level);
    if (bottom > ground.highest) return false;
    const double floor =
        part == LiquidPart::surface ? ground.lowest_level - plan_.cell : ground.lowest - bed_margin(level);
    return (ground.nearest_edge < wet_margin(level) && bottom < ground.highest_level + wet_margin(level) &&
            bottom + 2 * sphere.radius > floor) ||
           (shows_caves(level) && stages_->caverns.may_have_pool(sphere, part));
  }

  void liquids_at(std::span<const Vec3> points, int level, std::span<NaturalLiquid> liquids) const override {
    const absl::InlinedVector columns = read_columns(points, level);
    bool is_buried = false;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Column& column = columns[i];
      liquids[i] = {};
      const double depth = column.height + radius() - glm::length(points[i]);
      is_buried = is_buried || depth > bed_margin(0);
      // Water that is level with the sea is the sea.
      if (column.edge >= wet_margin(level) || column.liquid == 0 || column.level < 0.02 * plan_.cell ||
          depth > bed_margin(level))
        continue;
      liquids[i] = {column.liquid < 0 ? LiquidKind::lava : LiquidKind::water, column.level / std::abs(column.liquid),
                    column.edge};
    }
    if (is_buried && shows_caves(level) && are_close(points, level)) stages_->caverns.find_pools(points, liquids);
  }

  Vec3 current_at(const Vec3& point) const override {
    const Vec3 up = up_at(point);
    Land land;
    stages_->relief.sample({&up, 1}, plan_.cell, {&land, 1});
    return glm::length(point) - radius() > land.height - bed_margin(0) ? Vec3(land.current) : Vec3(0);
  }

  std::vector<RiverCourse> rivers(std::size_t count) const override {
    return stages_->globe.waterways().largest(count);
  }
  void trace_rivers(const std::function<double(const Sphere&)>& step_in,
                    const std::function<void(std::span<const RiverPoint>)>& visit) const override {
    stages_->globe.waterways().trace(step_in, [&](std::span<const RiverPoint> points) {
      const auto land_at = [this](const RiverPoint& point) {
        const Vec3 up = up_at(point.position);
        Land land;
        stages_->relief.sample({&up, 1}, plan_.spacing / 16, {&land, 1});
        return land;
      };
      const auto height_of = [this](const RiverPoint& point) { return glm::length(point.position) - radius(); };
      if (height_of(points.front()) - height_of(points.back()) < 1e-3 && land_at(points[points.size() / 2]).is_lake)
        return;
      while (!points.empty() && height_of(points.back()) < 0.1 * plan_.cell && land_at(points.back()).coast < 0)
        points = points.first(points.size() - 1);
      if (points.size() > 1) visit(points);
    });
  }

  std::string_view biome_at(const Vec3& direction) const override {
    return plan_.geography.biomes[Columns::Reader(columns_, 0).covering_at(direction).biome].name;
  }
  Spawn find_spawn() const override { return geographic::find_spawn(*stages_); }

  void fill(Block& block) const override {
    Survey survey;
    stages_->bedding.fill(block, survey);
    add_ores(plan_, lattice(), survey, block);
    if (block.spacing <= max_cave_spacing) {
      carve_tunnels(survey, block);
      stages_->caverns.carve(lattice(), survey, block);
    }
    stages_->plants.add(survey, block);
  }

 private:
  static Traits traits_of(const Stages& stages) {
    const Plan& plan = stages.plan;
    const double of_map = plan.planet.heightmap ? plan.planet.heightmap->steepest() : 0;
    return {.has_sea = true,
            .has_props = true,
            .lowest = stages.relief.lowest(),
            .highest = stages.relief.highest(),
            .max_slope =
                30 + (of_map + plan.insets.steepest(stages.relief.lowest(), stages.relief.highest())) / plan.radius,
            .mountain_height = plan.mountain,
            .cave_depth = std::max(stages.tunnel_depth, stages.caverns.deepest()),
            .cave_spacing = max_cave_spacing,
            .shore_height = float(plan.cell / 2),
            .tallest = std::max(stages.plants.tallest(), stages.bedding.ledge_reach()),
            .has_liquids = true};
  }

  // In metres: how far beside its shore, and under its bed, a river is still said to be.
  double wet_margin(int level) const { return 2.5 * columns_.spacing(level); }
  double bed_margin(int level) const { return 2 * plan_.cell + 3 * columns_.spacing(level); }

  // Altitudes, and how far it reaches from its middle sideways.
  struct Span {
    double bottom;
    double top;
    double breadth;
  };
  Span span_of(const ChunkKey& key, const Sphere& sphere) const {
    const double middle = glm::length(sphere.centre) - radius();
    const Vec3 tilt = glm::abs(up_at(sphere.centre));
    const double half = (0.5 * chunk_size + 1) * lattice().spacing(key.level);
    const double height = std::min(half * (lattice().has_plumb_rows() ? 1 : tilt.x + tilt.y + tilt.z), sphere.radius);
    const double bulge = sphere.radius * sphere.radius / std::max(middle + radius(), sphere.radius);
    const double reach = std::min(height + bulge, sphere.radius);
    return {middle - reach, middle + reach, sphere.radius};
  }

  // How far the ground of any finer level may lie from that of a level with some spacing.
  double stray_near(const Vec3& up, double angle, double spacing) const {
    double slope = (plan_.style.terraces > 0 ? 6 : 3.5) * std::max(plan_.planet.relief, 1.0);
    if (plan_.planet.heightmap) slope += 2 * plan_.planet.heightmap->steepest_near(up, angle) / radius();
    if (plan_.insets.are_near(up, angle)) slope += 2 * plan_.insets.steepest(0, 0) / radius();
    // A river may have cut a gorge that the samples miss.
    const double gorge =
        ramp(0.1, 0.6, spacing / stages_->globe.waterways().valley()) * std::min(0.6 * plan_.mountain, 6 * spacing);
    return std::min(slope * spacing + gorge, highest() - lowest());
  }

  bool are_close(std::span<const Vec3> points, int level) const {
    const double near = 100 * columns_.spacing(level);
    return std::ranges::all_of(
        points, [&](const Vec3& point) { return glm::dot(point - points[0], point - points[0]) < near * near; });
  }

  absl::InlinedVector<Column, 4> read_columns(std::span<const Vec3> points, int level) const {
    absl::InlinedVector<Column, 4> found(points.size());
    if (level == 0 && (points.size() < 16 || !are_close(points, level))) {
      columns_.sample_sparsely(points, found);
    } else {
      Columns::Reader reader(columns_, level);
      // Far levels need not be exact, so points in a plumb line share one reading.
      const double slack = level > 0 ? 1e-3 * plan_.cell * radius() : -1;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3 skew = glm::abs(glm::cross(points[i], points[i - std::size_t{i > 0}]));
        found[i] = i > 0 && skew.x + skew.y + skew.z < slack ? found[i - 1] : reader.at(points[i]);
      }
    }
    return found;
  }

  void carve_tunnels(const Survey& survey, Block& block) const {
    const auto floor = float(stages_->tunnel_depth);
    if (floor == 0 ||
        !survey.may_reach(-stages_->bedding.ledge_reach() - 32 * block.spacing, floor + 4 * block.spacing))
      return;
    if (std::ranges::max(block.density) == 0) return;
    Block::Samples<float> distance;
    stages_->tunnels.sample_rows(block, distance);
    roof_tunnels(plan_.insets, block, [&survey](int at) { return survey.depth[at]; }, distance);
    const auto per_metre = float(1 / block.spacing);
    for_each_row(block.region.size, [&](int y, int z) {
      for (int at = Block::offset(0, y, z), end = at + block.region.size; at < end; ++at) {
        const float outside = std::max({distance[at], survey.depth[at] + 4 - floor, survey.caves_shut[at]});
        block.density[at] = std::min(block.density[at], encode_density(outside * per_metre));
        block.material[at] = is_solid(block.density[at]) ? block.material[at] : 0;
      }
    });
  }

  std::unique_ptr<const Stages> stages_;
  const Plan& plan_;
  const Columns& columns_;
};

}  // namespace

std::unique_ptr<const Generator> make_generator(const Planet& planet, const Lattice& lattice) {
  return std::make_unique<const GeographicGenerator>(std::make_unique<const Stages>(planet, lattice), lattice);
}

}  // namespace terrella::geographic
