#pragma once

#include <deque>

#include "game/simulation_state.hpp"

namespace terrella {

/// Holds the messages that no seat carries until a tick handles them: computer players' requests and, in a Simulation
/// with no window and no network, the events and announcements.
class Mailroom {
 public:
  static constexpr std::size_t most_requests = 1000;

  /// The state must outlive it.
  explicit Mailroom(SimulationState& state) : state_(state) {}

  void post_request(entt::entity from, GameMessage request) {
    if (requests_.size() >= most_requests) throw UsageError("1000 requests are waiting already");
    requests_.emplace_back(from, std::move(request));
  }
  void post_event(entt::entity to, const GameMessage& event) {
    if (is_alone) events_.emplace_back(to, event);
  }
  void post_announcement(const std::string& line) {
    if (announcements_.size() >= 200) announcements_.erase(announcements_.begin());
    if (is_alone) announcements_.push_back(line);
  }
  std::vector<std::string> take_announcements() { return std::exchange(announcements_, {}); }

  /// Those that a handler posts wait for the next call.
  void handle_requests() {
    for (std::size_t left = requests_.size(); left > 0 && !requests_.empty(); --left) {
      const auto [from, request] = take_first(requests_);
      if (state_.registry().valid(from)) state_.dispatch(state_.rules().requests, from, request);
    }
  }
  void handle_events() {
    for (std::size_t left = events_.size(); left > 0 && !events_.empty(); --left) {
      const auto [to, event] = take_first(events_);
      state_.local_player = to;
      state_.handle_event(event);
      state_.local_player = entt::null;
    }
  }

  bool is_alone = false;  ///< Whether the Simulation has no window and no network.

 private:
  using Queue = std::deque<std::pair<entt::entity, GameMessage>>;

  static Queue::value_type take_first(Queue& queue) {
    Queue::value_type first = std::move(queue.front());
    queue.pop_front();
    return first;
  }

  SimulationState& state_;
  Queue requests_;
  Queue events_;
  std::vector<std::string> announcements_;
};

}  // namespace terrella
