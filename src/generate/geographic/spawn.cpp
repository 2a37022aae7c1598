#include "generate/geographic/stages.hpp"

namespace terrella::geographic {
namespace {

constexpr std::size_t view_bearings = 12;

class Scout {
 public:
  explicit Scout(const Stages& stages) : stages_(stages), plan_(stages.plan) {}

  void consider(const Vec3& direction, double bonus) {
    const LocalFrame frame = LocalFrame::at(direction);
    Land here;
    stages_.relief.sample({&frame.up, 1}, plan_.cell, {&here, 1});
    if (here.height < plan_.cell || here.edge < 3 * plan_.cell)
      return offer(bonus + std::min<double>(here.height, 0) - 1e6, frame.up, 0);
    here.steepness = 0;
    Climate::Place place;
    stages_.climate.sample({&frame.up, 1}, {&here, 1}, plan_.cell, {&place, 1});
    const Geography::Biome& biome = plan_.geography.biomes[place.covering.biome];
    double wooded = 0;
    for (const Geography::Stand& stand : biome.stands) wooded += stand.share * place.thicket;
    double score = bonus + std::min(wooded * 30, 1.2) - 9 * std::max(wooded - 0.12, 0.0) +
                   (biome.cover == Material::grass ? 1.5 : 0) - 3 * std::abs(frame.up.y * frame.up.y - 0.2) -
                   (biome.cover == Material::snow ? 3 : 0);
    if (score + 7 < best_) return;
    for (const Land& near : look_around(frame, 4 * plan_.cell))
      score -= std::abs(near.height - here.height) / plan_.cell * 0.12;

    // The best way to face is over water, towards a skyline that is high but not a wall.
    const double far = std::min(1.4 * plan_.mountain, plan_.radius / 5);
    const auto shore = look_around(frame, std::min(here.edge + 3 * plan_.cell, 40 * plan_.cell));
    const auto slope = look_around(frame, far / 4);
    const auto skyline = look_around(frame, far);
    std::array<double, view_bearings> views{};
    for (std::size_t i = 0; i < views.size(); ++i) {
      const bool is_wet = shore[i].edge < plan_.cell || shore[i].height < 0;
      views[i] = (is_wet ? 2.5 : 0) + (slope[i].edge < 0 || slope[i].height < 0 ? 1 : 0) -
                 12 * std::max((slope[i].height - here.height) / (far / 4) - 0.12, 0.0) +
                 std::min(12 * (skyline[i].height - here.height) / far, 3.5);
    }
    const auto view = std::ranges::max_element(views);
    score += *view;
    if (score > best_)
      offer(score - (is_clear(frame.up * (plan_.radius + here.height)) ? 0 : 50), frame.up,
            360.0 * double(view - views.begin()) / view_bearings);
  }

  bool has_found() const { return best_ > -30; }
  Spawn best() const { return spawn_; }

 private:
  void offer(double score, const Vec3& direction, double heading) {
    if (score <= best_) return;
    best_ = score;
    spawn_ = {lat_lon_of(direction), heading};
  }

  // In a circle, starting from the north.
  std::array<Land, view_bearings> look_around(const LocalFrame& frame, double distance) const {
    std::array<Vec3, view_bearings> directions{};
    for (std::size_t i = 0; i < directions.size(); ++i)
      directions[i] = up_at(frame.up * plan_.radius + frame.bearing(360.0 * double(i) / view_bearings) * distance);
    std::array<Land, view_bearings> land;
    stages_.relief.sample(directions, std::max(plan_.cell, distance / 30), land);
    return land;
  }

  bool is_clear(const Vec3& foot) const {
    float cave = HUGE_VALF;
    if (stages_.tunnel_depth > 0) stages_.tunnels.sample({&foot, 1}, {&cave, 1});
    return cave > 3 && !stages_.plants.may_reach({foot, 4}, plan_.cell) &&
           !stages_.plants.may_reach({foot + up_at(foot) * 14.0, 9}, 0);
  }

  const Stages& stages_;
  const Plan& plan_;
  double best_ = -HUGE_VAL;
  Spawn spawn_;
};

}  // namespace

Spawn find_spawn(const Stages& stages) {
  constexpr int tries = 2500;
  const Plan& plan = stages.plan;
  Scout scout(stages);
  const Dice dice = plan.dice[99];
  if (!plan.insets.empty()) {
    const Inset& inset = *plan.insets.all().front();
    for (int i = 0; i < 300; ++i)
      scout.consider(up_at(direction_of(inset.middle()) + dice.offset(i) * (0.15 * inset.breadth())), 0);
    if (scout.has_found()) return scout.best();
  }
  const std::vector<Reach>& reaches = stages.globe.waterways().reaches();
  for (int i = 0; i < tries && !reaches.empty(); ++i) {
    const Reach& reach = reaches[dice[i].seed % reaches.size()];
    const double along = dice[i](0);
    const double aside = (reach.half_width(along) + plan.cell * dice[i].between(1, 5, 16)) * (i % 2 == 0 ? 1 : -1);
    scout.consider(up_at(reach.middle(along) + reach.left * aside),
                   std::min(reach.half_width(along) / (6 * plan.cell), 1.0));
  }
  if (scout.has_found()) return scout.best();
  for (int i = 0; i < 4 * tries; ++i) scout.consider(direction_of(spiral_place(i, 4 * tries, 1)), 0);
  return scout.best();
}

}  // namespace terrella::geographic
