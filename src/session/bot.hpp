#pragma once

#include <random>

#include "session/remote_session.hpp"

namespace terrella {

/// A real client, with a key of its own, that walks about with its group, and digs and builds.
class Bot {
 public:
  struct Habits {
    int group = 0;  ///< Bots of one group gather at one spot, so that their edits collide.
    double edits_per_second = 5;
    /// If set, it travels about so often, in seconds, to one of so many spots all over the planet.
    std::optional<double> travel_interval{};
    int spots = 1;
  };

  /// The pool must outlive it.
  Bot(const Game& game, JoinOptions options, const Habits& habits, JobPool& jobs);

  RemoteSession& session() { return session_; }
  /// Unless it `works`, it stands still.
  void advance(double seconds, bool works);

 private:
  Bot(const Game& game, JoinOptions options, const Identity& identity, const Habits& habits, JobPool& jobs);
  Input decide();
  void travel();
  double random(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  RemoteSession session_;
  Habits habits_;
  std::mt19937_64 random_;
  std::optional<Vec3> home_;
  Vec3 last_position_{};
  Vec3 goal_{};
  double pitch_ = 0;
  double edits_owed_ = 0;
  int ticks_to_go_ = 0;
  double until_travel_ = 0;
};

}  // namespace terrella
