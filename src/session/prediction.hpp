#pragma once

#include <deque>

#include "game/avatar.hpp"

namespace terrella {

/// The inputs that a client has acted on and the server has not, and where each left the player.
class Prediction {
 public:
  explicit Prediction(Motion start) : confirmed_(std::move(start)) {}

  /// With another server, which counts inputs from 0.
  void restart(Motion start) {
    steps_.clear();
    confirmed_ = std::move(start);
    done_ = received_ = 0;
  }

  bool is_too_far_ahead() const { return steps_.size() >= most_inputs_ahead; }
  /// How many inputs were waiting at the server, when it last said.
  std::uint32_t queued() const { return received_ - done_; }
  /// `edit` is what its command was expected to do.
  void record(InputFrame frame, const Motion& after, Edit edit) {
    steps_.push_back({std::move(frame), after, std::move(edit)});
  }
  /// The inputs that the server may lack, in messages that each fit a datagram.
  std::vector<Inputs> unreceived() const;

  /// Takes the server's word. If that is not what was predicted, it starts from there, and does the later inputs again.
  /// False if the word makes no sense.
  bool reconcile(const PoseUpdate& poses, Avatar avatar, Terrain& terrain);
  /// How often a prediction was wrong.
  std::uint64_t corrections() const { return corrections_; }

 private:
  struct Step {
    InputFrame frame;
    Motion after;
    Edit edit;
  };

  std::deque<Step> steps_;
  Motion confirmed_;
  std::uint32_t done_ = 0;
  std::uint32_t received_ = 0;
  std::uint64_t corrections_ = 0;
};

}  // namespace terrella
