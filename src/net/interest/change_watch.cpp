#include "net/interest/change_watch.hpp"

#include <entt/entity/registry.hpp>

namespace terrella {

bool ChangeWatch::is_same_run(const entt::sparse_set& storage, std::size_t first, std::size_t count) const {
  const entt::entity* own = storage.data() + first;
  if (std::memcmp(own, &entities_[first], count * sizeof *own) != 0) return false;
  if (layout_.size == 0) return true;
  if (layout_.write != nullptr || own[0] == entt::tombstone || own[count - 1] == entt::tombstone) return false;
  const void* start = storage.value(own[0]);
  const bool is_in_one_page =
      std::uintptr_t(storage.value(own[count - 1])) == std::uintptr_t(start) + (count - 1) * layout_.size;
  return is_in_one_page && std::memcmp(start, &plain_[first * layout_.size], count * layout_.size) == 0;
}

bool ChangeWatch::copy(const void* component, std::size_t index) {
  if (layout_.write == nullptr) {
    std::uint8_t* held = &plain_[index * layout_.size];
    const bool differs = std::memcmp(held, component, layout_.size) != 0;
    if (differs) std::memcpy(held, component, layout_.size);
    return differs;
  }
  scratch_.clear();
  detail::Writer writer(std::move(scratch_));
  try {
    layout_.write(component, writer);
  } catch (const UsageError&) {
    // Whoever sends it will meet the same fault, and name it.
    scratch_ = {};
    return true;
  }
  scratch_ = std::move(writer).finish();
  const bool differs = scratch_ != written_[index];
  if (differs) written_[index] = scratch_;
  return differs;
}

void ChangeWatch::find(const entt::registry& registry, std::vector<entt::entity>& changed) {
  constexpr std::size_t run = 16;
  const entt::sparse_set* storage = registry.storage(layout_.id);
  const std::size_t size = storage != nullptr ? storage->size() : 0;
  for (; entities_.size() > size; entities_.pop_back()) changed.push_back(entities_.back());
  entities_.resize(size, entt::null);
  layout_.write != nullptr ? written_.resize(size) : plain_.resize(size * layout_.size);

  for (std::size_t first = 0; first < size; first += run) {
    const std::size_t count = std::min(run, size - first);
    if (is_same_run(*storage, first, count)) continue;
    for (std::size_t i = first; i < first + count; ++i) {
      const entt::entity entity = storage->data()[i];
      const entt::entity was = std::exchange(entities_[i], entity);
      if (was != entity) changed.push_back(was);
      if (entity == entt::tombstone) continue;
      if ((layout_.size > 0 && copy(storage->value(entity), i)) || was != entity) changed.push_back(entity);
    }
  }
}

}  // namespace terrella
