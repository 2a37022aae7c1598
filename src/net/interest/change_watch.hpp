#pragma once

#include "net/component_type.hpp"

namespace terrella {

/// Finds whose component of one kind has changed. Games write to components in place and tell no one, so it compares
/// them with a copy: by runs of bytes, where it can.
class ChangeWatch {
 public:
  explicit ChangeWatch(const ComponentLayout& layout) : layout_(layout) {}

  /// Appends those who have gained, lost or changed it since the last call, and perhaps some others.
  void find(const entt::registry& registry, std::vector<entt::entity>& changed);

 private:
  bool is_same_run(const entt::sparse_set& storage, std::size_t first, std::size_t count) const;
  /// Returns whether it differed.
  bool copy(const void* component, std::size_t index);

  ComponentLayout layout_;
  // In the storage's order.
  std::vector<entt::entity> entities_;
  Bytes plain_;
  std::vector<Bytes> written_;
  Bytes scratch_;
};

}  // namespace terrella
