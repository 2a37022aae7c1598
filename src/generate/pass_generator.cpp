#include "generate/pass_generator.hpp"

#include <fmt/format.h>

#include <terrella/core/error.hpp>
#include <terrella/terrain/geography.hpp>

#include "base/text.hpp"

namespace terrella {
namespace {

class PassGenerator final : public Generator {
 public:
  PassGenerator(std::unique_ptr<const Generator> base, const Lattice& lattice, Planet planet, TerrainPass pass)
      : Generator(lattice, traits_over(*base, lattice, pass)),
        base_(std::move(base)),
        planet_(std::move(planet)),
        pass_(std::move(pass)) {}

  void sample(std::span<const Vec3> directions, double spacing, std::span<Surface> ground) const override {
    if (base_->has_ground()) return base_->sample(directions, spacing, ground);
    std::ranges::fill(ground, Surface{0, Material::air, Material::air});
  }
  void sample_heights(std::span<const Vec3> directions, double spacing, std::span<float> heights) const override {
    if (base_->has_ground()) return base_->sample_heights(directions, spacing, heights);
    std::ranges::fill(heights, 0.0F);
  }
  Spawn find_spawn() const override { return base_->find_spawn(); }

  bool may_have_liquids(const Sphere& sphere, int level, LiquidPart part) const override {
    return base_->may_have_liquids(sphere, level, part);
  }
  void liquids_at(std::span<const Vec3> points, int level, std::span<NaturalLiquid> liquids) const override {
    base_->liquids_at(points, level, liquids);
  }
  void sample_with_liquids(std::span<const Vec3> directions, double spacing, std::span<Surface> ground,
                           std::span<LiquidKind> liquids) const override {
    base_->has_ground() ? base_->sample_with_liquids(directions, spacing, ground, liquids)
                        : sample(directions, spacing, ground);
  }
  Vec3 current_at(const Vec3& point) const override { return base_->current_at(point); }
  std::vector<RiverCourse> rivers(std::size_t count) const override { return base_->rivers(count); }
  void trace_rivers(const std::function<double(const Sphere&)>& step_in,
                    const std::function<void(std::span<const RiverPoint>)>& visit) const override {
    base_->trace_rivers(step_in, visit);
  }
  std::string_view biome_at(const Vec3& direction) const override { return base_->biome_at(direction); }

  // Its base may know its own bounds better than a slope can tell them.
  Filling classify_with(const ChunkKey& key, Room room) const override {
    if (!has_geography(planet_.preset)) return Generator::classify_with(key, room);
    return base_->classify_with(key, {room.above + pass_.above, room.below + pass_.below});
  }

 private:
  static Traits traits_over(const Generator& base, const Lattice& lattice, const TerrainPass& pass) {
    Traits traits = base.traits();
    if (!traits.has_ground)
      traits = {.has_air = traits.has_air, .has_floor = false, .mountain_height = traits.mountain_height};
    traits.has_props = traits.has_props || pass.above > 0;
    traits.tallest = std::max(traits.tallest, pass.above + 5 * lattice.cell_size());
    traits.cave_depth = traits.has_floor ? std::max(traits.cave_depth, pass.below) : 2 * base.radius();
    traits.cave_spacing = std::max(traits.cave_spacing, traits.has_floor ? pass.below : HUGE_VAL);
    traits.hollow_depth = traits.has_floor ? pass.below : base.radius();
    return traits;
  }

  void fill(Block& block) const override {
    base_->fill(block);
    const Int3 last(block.region.size - 1);
    const double metres_per_step = block.spacing / density_per_cell;
    const auto depth_of = [&](int at) { return (float(block.density[at]) - surface_level) * metres_per_step; };
    std::vector<TerrainSample> samples;
    samples.reserve(std::size_t(std::pow(block.region.size, 3)));
    const Vec3 centre = block.position(block.row(last.y / 2, last.z / 2), last.x / 2.0);
    double furthest_squared = 0;
    for_each_point(Int3(0), last, [&](const Int3& at) {
      const Vec3 position = block.position(block.row(at.y, at.z), at.x);
      furthest_squared = std::max(furthest_squared, glm::dot(position - centre, position - centre));
      samples.push_back({position, depth_of(Block::offset(at)), Material(block.material[Block::offset(at)])});
    });
    pass_.shape({samples, centre, std::sqrt(furthest_squared), block.spacing, planet_,
                 [this](const Vec3& direction) { return double{height_at(direction)}; }});

    const TerrainSample* sample = samples.data();
    for_each_point(Int3(0), last, [&](const Int3& at) {
      const auto [position, depth, material] = *sample++;
      const int offset = Block::offset(at);
      if (Material(block.material[offset]) == Material::bedrock || std::isnan(depth)) return;
      if (depth != depth_of(offset))
        block.density[offset] = encode_density(float(std::clamp(depth / block.spacing, -5.0, 5.0)));
      block.material[offset] = std::uint8_t(!is_solid(block.density[offset]) ? Material::air
                                            : material == Material::air      ? Material::stone
                                                                             : material);
    });
  }

  double max_slope_near(const Vec3& direction, double distance) const override {
    return base_->has_ground() ? base_->max_slope_near(direction, distance) : 0;
  }

  std::unique_ptr<const Generator> base_;
  Planet planet_;
  TerrainPass pass_;
};

void validate_pass(const TerrainPass& pass) {
  const std::string& name = pass.name;
  if (name.empty() || name.size() > 48 || !std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; }))
    throw UsageError("a pass needs a name of 1 to 48 printable ASCII characters");
  if (!pass.shape) throw UsageError(fmt::format("the pass '{}' has no shape function", name));
  require_range(fmt::format("the pass '{}': above", name), pass.above, 0, Planet::max_radius);
  require_range(fmt::format("the pass '{}': below", name), pass.below, 0, Planet::max_radius);
}

}  // namespace

GeneratorType pass_type(const TerrainPass& pass) {
  // Releases that know no passes take a higher version than theirs for a newer world, and not a corrupt one.
  constexpr int version = 3;
  return {std::string(pass_prefix) + pass.name, version, [pass](Planet planet, const Lattice& lattice, const auto&) {
            planet.generator.reset();
            const GeneratorChoice base = generator_of(planet);
            return std::make_unique<const PassGenerator>(base.type.make(planet, lattice, base.parameters), lattice,
                                                         planet, pass);
          }};
}

Planet with_pass(Planet planet, const TerrainPass& pass, const std::vector<TerrainPass>& earlier) {
  if (planet.generator) throw UsageError("a planet may have only one pass; call both functions from that");
  validate_pass(pass);
  GeneratorChoice choice = {pass_type(pass)};
  for (const TerrainPass& other : earlier) {
    validate_pass(other);
    choice.earlier.push_back(pass_type(other));
  }
  planet.generator = std::make_shared<const GeneratorChoice>(std::move(choice));
  return planet;
}

}  // namespace terrella
