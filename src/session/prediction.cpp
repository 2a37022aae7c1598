#include "session/prediction.hpp"

#include <ranges>

#include "voxel/terrain/rehearsal.hpp"

namespace terrella {

std::vector<Inputs> Prediction::unreceived() const {
  constexpr std::size_t datagram_bytes = 1100;
  constexpr std::size_t most_messages = 3;
  std::vector<Inputs> messages = {{.first = received_}};
  std::size_t bytes = 0;
  for (std::size_t i = queued(); i < steps_.size(); ++i) {
    const std::size_t size = steps_[i].frame.command ? 64 : 20;
    if (bytes + size > datagram_bytes) {
      if (messages.size() == most_messages) break;
      messages.push_back({.first = done_ + std::uint32_t(i)});
      bytes = 0;
    }
    messages.back().frames.push_back(steps_[i].frame);
    bytes += size;
  }
  return messages;
}

bool Prediction::reconcile(const PoseUpdate& poses, Avatar avatar, Terrain& terrain) {
  if (poses.inputs_done < done_ || poses.inputs_received < poses.inputs_done ||
      poses.inputs_received - done_ > steps_.size())
    return false;
  for (; done_ < poses.inputs_done; ++done_, steps_.pop_front()) confirmed_ = steps_.front().after;
  received_ = poses.inputs_received;
  if (confirmed_.agrees_with(poses.own)) return true;
  if (!avatar.restore(poses.own)) return false;
  confirmed_ = poses.own;
  ++corrections_;
  // Each input is done again on the ground that it met. On ground that later ones have dug, it would go wrong again.
  Rehearsal rehearsal(terrain);
  std::vector<Edit> edits;
  for (const Step& step : steps_ | std::views::reverse) edits.push_back(rehearsal.take_back(step.edit));
  for (Step& step : steps_) {
    avatar.move(step.frame.input(), step.frame.command.has_value());
    step.after = avatar.motion();
    rehearsal.write(edits.back());
    edits.pop_back();
  }
  return true;
}

}  // namespace terrella
