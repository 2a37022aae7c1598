#pragma once

#include <entt/entity/entity.hpp>

#include "net/interest/change_watch.hpp"

namespace terrella {

/// The replicated entities as they are now, serialised once for all clients. Its cost follows those that change.
class EntitySnapshot {
 public:
  /// Nothing is looked at again until it has moved by this share of the range.
  static constexpr double slack = 0.01;

  struct Entry {
    ComponentBytes components;
    std::optional<Placement> placement;
    EntityPose pose;  ///< But for its offset.
    std::uint64_t moves_until = 0;
    std::uint64_t noted_at = 0;  ///< In takes.
    std::uint64_t encoded_at = 0;
    Vec3 listed_at{};
    bool is_lively = false;  ///< It is a player, or has just moved or turned.
  };
  /// What every client looks through.
  struct Summary {
    entt::entity entity = entt::null;
    bool is_player = false;
    bool moves = false;         ///< Its pose is to be sent.
    std::uint64_t version = 0;  ///< Changes with the components, or as it comes to rest. No other entity has it.
    std::optional<Vec3> position;
  };
  struct Mover {
    Vec3 position;
    std::uint32_t index;
  };

  /// The types must outlive it. `range` is how far a client sees, in metres.
  EntitySnapshot(std::span<const ComponentType> types, double range);

  /// Throws a UsageError if an entity's components are too large, or cannot be sent.
  void take(const entt::registry& registry, std::uint64_t tick);
  /// When it was taken.
  std::uint64_t tick() const { return tick_; }
  double range() const { return range_; }

  /// Both are indexed by entt::to_entity, with null entities between.
  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Summary>& summaries() const { return summaries_; }
  /// Those whose poses are to be sent, which may be within range of a point.
  std::span<const Mover> movers_near(const Vec3& point) const;

  /// How many times an entity has been listed, as one of which clients may need to hear.
  std::uint64_t listed() const { return forgotten_ + list_.size(); }
  /// The indices of those listed since there were so many. Nothing, if that was long ago.
  std::optional<std::span<const std::uint32_t>> listed_since(std::uint64_t count) const;

 private:
  /// Null if the entity is not replicated.
  Entry* entry_of(const entt::registry& registry, entt::entity entity);
  void encode(const entt::registry& registry, std::uint32_t index);
  void note_place(const entt::registry& registry, std::uint32_t index);
  void renew(std::uint32_t index);

  std::span<const ComponentType> types_;
  double range_;
  std::vector<ChangeWatch> component_watches_;
  std::vector<ChangeWatch> place_watches_;
  std::vector<Entry> entries_;
  std::vector<Summary> summaries_;
  std::vector<entt::entity> lively_;  ///< But for players, who never come to rest.
  std::vector<bool> is_mover_;
  std::vector<Mover> movers_;  ///< By x.
  std::vector<std::uint32_t> list_;
  std::uint64_t forgotten_ = 0;
  std::uint64_t versions_ = 0;
  std::uint64_t takes_ = 0;
  std::uint64_t tick_ = 0;
};

}  // namespace terrella
