#pragma once

#include "game/rules.hpp"
#include "world/game_record.hpp"

namespace terrella {

/// An entity's saved components: for each, its place in GameRecord::types and its bytes. For a player, no bytes say
/// that they lacked it.
using SavedComponents = std::vector<std::pair<std::uint32_t, Bytes>>;

/// Turns entities' components into the form that docs/world-format.md gives, and back.
class EntityCodec final : detail::Archive {
 public:
  /// How saved entities are known from one session to the next. 0 stands for none.
  class Identities {
   public:
    virtual ~Identities() = default;
    virtual std::uint64_t id_of(entt::entity entity) = 0;
    virtual entt::entity entity_with(std::uint64_t id) = 0;
  };

  /// All must outlive it.
  EntityCodec(const Rules& rules, entt::registry& registry, const Palette& palette, GameRecord& record,
              Identities& identities);

  /// Whether it has a component that the game saves, or one that a game once did.
  bool is_worth_saving(entt::entity entity) const;
  /// Visits each entity that has one, perhaps more than once.
  void for_each_worth_saving(const std::function<void(entt::entity)>& visit) const;

  /// A player's built-in components are left out. Throws a UsageError if they take too much room.
  Bytes encode(entt::entity entity, bool is_player);
  /// Components that the game does not know stay with the entity, as they are. Throws an Error for one that cannot be
  /// read, having added some of the others.
  void decode(entt::entity entity, const Bytes& bytes);

 private:
  void write(detail::Handle kind, std::uint32_t number, detail::Writer& to) override;
  std::uint32_t read(detail::Handle kind, detail::Reader& from) override;

  const Rules& rules_;
  entt::registry& registry_;
  const Palette& palette_;
  GameRecord& record_;
  Identities& identities_;
  std::vector<std::uint32_t> places_;    ///< Of each of the game's types, in the record.
  std::vector<const SavedType*> types_;  ///< For each in the record; null if the game lacks it.
};

}  // namespace terrella
