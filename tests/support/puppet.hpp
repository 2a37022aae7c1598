#pragma once

#include <random>

#include "net/protocol.hpp"
#include "net/transport/transport.hpp"

namespace terrella {

/// A client that has no terrain and predicts nothing, and so costs little. To a server it is much like a bot: it speaks
/// the real protocol, walks about, digs and builds. It steers by where the server last said that it was.
class Puppet final : Transport::Listener {
 public:
  Puppet(std::uint16_t port, std::string game, std::uint64_t rules, int number)
      : name("puppet-" + std::to_string(number)),
        transport_(Transport::connect({"127.0.0.1", port}, Identity::generate(),
                                      {.largest_message = largest_server_message,
                                       .messages_per_second = 1e6,
                                       .bytes_per_second = 1e8,
                                       .patience = 100})),
        hello_{.game = std::move(game), .rules = rules, .name = name},
        random_(std::uint64_t(number)),
        edits_owed_(random(0, 1)) {}

  /// Takes what has come, and sends the inputs of so many ticks.
  void advance(int ticks) {
    transport_.poll(*this);
    if (is_playing && ticks > 0) {
      // As a real client does, it waits for a server that has fallen behind.
      for (int i = 0; i < ticks && unreceived_.frames.size() + queued_ < 40; ++i)
        unreceived_.frames.push_back(decide());
      transport_.send(link_, Channel::states, encode_from_client(unreceived_));
    }
    transport_.flush();
  }
  std::uint64_t bytes_received() const { return transport_.bytes_received(); }

  std::string name;
  double edits_per_second = 0;
  std::vector<double> radii = {1};
  bool is_playing = false;
  std::uint64_t edits_accepted = 0;

 private:
  double random(double low, double high) { return low + (high - low) * double(random_() >> 11) * 0x1p-53; }

  InputFrame decide() {
    const Pose& pose = own_.pose;
    if (glm::distance(pose.position, home_) > 50) goal_ = home_ = pose.position;
    if (--ticks_to_go_ <= 0) {
      ticks_to_go_ = int(random(1, 3) * ticks_per_second);
      goal_ = home_ + LocalFrame::at(home_).bearing(random(0, 360)) * random(0, 8);
    }
    const Vec3 to_goal = flatten(goal_ - pose.position, pose.up());
    const Walker walker = own_.walker.value_or(Walker());
    InputFrame frame = InputFrame::of(
        {.forward = glm::length(to_goal) > 1 ? 1.0 : 0.0,
         .jump = walker.swimming || (walker.grounded && glm::length(walker.velocity) < 1 && random(0, 1) < 0.05),
         .turn = std::clamp(std::atan2(glm::dot(to_goal, pose.right()), glm::dot(to_goal, pose.forward)) / 6, -0.08,
                            0.08)});
    edits_owed_ += edits_per_second * tick_seconds;
    if (edits_owed_ < 1) return frame;
    --edits_owed_;
    const bool digs = random(-6, 6) < glm::length(pose.position) - glm::length(home_);
    const double radius = radii[random_() % radii.size()];
    frame.command = {{digs ? Tool::dig : Tool::build, Shape::sphere,
                      pose.position + pose.forward * (random(1, 2.5) + (digs ? 0 : radius)), radius, Material::brick}};
    frame.starts_stroke = true;
    return frame;
  }

  void linked(LinkId link, const std::string& /*fingerprint*/) override {
    transport_.send(link_ = link, Channel::events, encode_from_client(hello_));
  }
  void parted(LinkId /*link*/, const std::string& /*address*/, Parting parting, bool /*by_peer*/) override {
    throw Error(name + " was dropped: " + std::string(describe(parting)));
  }
  void received(LinkId /*link*/, Channel /*channel*/, std::span<const std::uint8_t> bytes) override {
    const ServerMessage message = decode_from_server(bytes).value_or(Refusal{"a message made no sense"});
    if (const auto* refusal = std::get_if<Refusal>(&message)) throw Error(name + ": " + refusal->reason);
    if (std::holds_alternative<Welcome>(message)) transport_.send(link_, Channel::events, encode_from_client(Ready()));
    if (const auto* terrain = std::get_if<TerrainUpdate>(&message)) edits_accepted += terrain->accepted;
    if (const auto* spawned = std::get_if<Spawned>(&message))
      std::tie(own_, is_playing) = std::pair(spawned->motion, true);
    const auto* poses = std::get_if<PoseUpdate>(&message);
    if (poses == nullptr || poses->inputs_received < unreceived_.first) return;
    own_ = poses->own;
    queued_ = poses->inputs_received - poses->inputs_done;
    const std::uint32_t had = std::exchange(unreceived_.first, poses->inputs_received);
    unreceived_.frames.erase(unreceived_.frames.begin(), unreceived_.frames.begin() + (unreceived_.first - had));
  }

  Transport transport_;
  Hello hello_;
  LinkId link_{};
  std::mt19937_64 random_;
  Inputs unreceived_;
  std::uint32_t queued_ = 0;
  Motion own_;
  Vec3 home_{};
  Vec3 goal_{};
  int ticks_to_go_ = 0;
  double edits_owed_;
};

}  // namespace terrella
