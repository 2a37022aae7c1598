#include "game/strides.hpp"

namespace terrella {

void Stride::take(TerrainReader& terrain) {
  WalkingTerms own = terms;
  own.obstacles = obstacles;
  move_walker(pose, walker, input, terrain, own);
}

void Strides::add(entt::entity entity, Stride first, std::span<const Turn> turns) {
  // Entities move about within a tick.
  if (!first.obstacles.empty()) return;
  numbers_[entity] = runs_.size();
  runs_.push_back({forecasts_.size(), forecasts_.size() + turns.size()});
  for (const Turn& turn : turns) {
    first.input = turn.input;
    forecasts_.push_back({first});
  }
}

void Strides::foresee(JobPool& crew) {
  crew.for_each_in_runs(runs_.size(), [this](std::size_t run) {
    Stride stride = forecasts_[runs_[run].next].before;
    for (std::size_t i = runs_[run].next; i < runs_[run].end; ++i) {
      auto& [before, pose, walker, read] = forecasts_[i];
      stride.input = before.input;
      before = stride;
      TerrainView view(terrain_);
      try {
        stride.take(view);
      } catch (const std::exception&) {
        // Its turn will meet the same fault.
        return;
      }
      std::tie(pose, walker, read) = std::tuple(stride.pose, stride.walker, view.all_that_was_read());
    }
  });
}

void Strides::cells_changed(const ChunkKey& key, const CellBox& /*cells*/) {
  if (key.level == 0 && !forecasts_.empty()) changed_.insert(key);
}

bool Strides::holds(const Forecast& forecast, const Stride& stride) const {
  const auto tied = [](const Stride& of) {
    const Input& input = of.input;
    const LiquidSample liquid = of.terms.liquid.value_or(LiquidSample{.depth = -1});
    return std::tuple(of.pose, of.walker, input.forward, input.right, input.jump, input.descend, input.sprint,
                      input.turn, input.tilt, input.toggle_flight, of.terms.speed, of.terms.may_land, liquid.depth,
                      liquid.current);
  };
  return forecast.read && stride.obstacles.empty() && tied(forecast.before) == tied(stride) &&
         std::ranges::none_of(*forecast.read, [this](const ChunkKey& key) { return changed_.contains(key); });
}

void Strides::take(entt::entity entity, Stride& stride) {
  if (const auto found = numbers_.find(entity); found != numbers_.end()) {
    Run& run = runs_[found->second];
    const Forecast* forecast = run.next < run.end ? &forecasts_[run.next++] : nullptr;
    if (forecast != nullptr && holds(*forecast, stride)) {
      std::tie(stride.pose, stride.walker) = std::tie(forecast->pose, forecast->walker);
      ++foreseen_;
      return;
    }
  }
  step_on_view(terrain_, [&](TerrainView& view) { stride.take(view); }, stride.pose, stride.walker);
}

void Strides::clear() {
  forecasts_.clear();
  runs_.clear();
  numbers_.erase(numbers_.begin(), numbers_.end());
  changed_.clear();
}

}  // namespace terrella
