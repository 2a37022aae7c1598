#pragma once

#include <deque>

#include "game/simulation_state.hpp"

namespace terrella {

/// Keeps Game::share's values in the world's records, and on its entity. In a fleet, what is shown is the value that
/// was last saved by any server, with this one's unsaved changes on top.
class SharedValues {
 public:
  // The reader is null for a value that has never been saved.
  using Change = std::function<void(detail::Reader*, detail::Writer&)>;
  using Then = std::function<void(Simulation&, detail::Reader*)>;

  /// The state must outlive it.
  explicit SharedValues(SimulationState& state) : state_(state) {}

  /// Throws an Error for one that is from a newer version of the game, or does not fit its fields.
  void load();
  /// As Simulation::update_shared.
  void update(const entt::type_info& type, Change change, Then then);
  /// A record that any server of a fleet has saved. Call it after that news has been told.
  void receive(const std::string& name, const Bytes& record);
  /// Runs the handlers of the changes that have been decided.
  void tell_outcomes();

 private:
  struct Value {
    const SavedType* type;
    Bytes shown{};
    std::deque<Change> undecided{};
  };

  void show(Value& value, Bytes record);

  SimulationState& state_;
  std::map<std::string, Value> values_;  ///< By the names of their records.
  std::deque<std::pair<Then, Bytes>> outcomes_;
};

}  // namespace terrella
