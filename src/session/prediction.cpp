#include "session/prediction.hpp"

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

bool Prediction::reconcile(const PoseUpdate& poses, Avatar avatar) {
  if (poses.inputs_done < done_ || poses.inputs_received < poses.inputs_done ||
      poses.inputs_received - done_ > steps_.size())
    return false;
  for (; done_ < poses.inputs_done; ++done_, steps_.pop_front()) confirmed_ = steps_.front().after;
  received_ = poses.inputs_received;
  if (confirmed_ == poses.own) return true;
  if (!avatar.restore(poses.own)) return false;
  confirmed_ = poses.own;
  ++corrections_;
  for (auto& [frame, after] : steps_) {
    avatar.move(frame.input(), frame.command.has_value());
    after = avatar.motion();
  }
  return true;
}

}  // namespace terrella
