#include "net/protocol.hpp"

#include <algorithm>
#include <glm/ext/vector_int3_sized.hpp>

#include "net/variant_codec.hpp"

namespace terrella {
namespace {

constexpr std::array button_bits = {&Input::jump, &Input::descend,       &Input::sprint,       &Input::dig,
                                    &Input::use,  &Input::toggle_flight, &Input::toggle_cells, &Input::interact};

constexpr float finest_pose_step = 0x1p-11F;

}  // namespace

InputFrame InputFrame::of(const Input& input) {
  const auto bounded = [](double value, double limit) {
    return std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
  };
  InputFrame frame = {.forward = std::int8_t(std::lround(bounded(input.forward, 1) * 127)),
                      .right = std::int8_t(std::lround(bounded(input.right, 1) * 127)),
                      .turn = float(bounded(input.turn, 1e6)),
                      .tilt = float(bounded(input.tilt, 1e6)),
                      .actions = input.actions,
                      .slot = input.slot};
  for (std::size_t i = 0; i < button_bits.size(); ++i) frame.buttons |= std::uint8_t(int{input.*button_bits[i]} << i);
  return frame;
}

Input InputFrame::input() const {
  Input made = {.forward = std::max(forward / 127.0, -1.0),
                .right = std::max(right / 127.0, -1.0),
                .turn = turn,
                .tilt = tilt,
                .actions = actions,
                .slot = slot};
  for (std::size_t i = 0; i < button_bits.size(); ++i) made.*button_bits[i] = (buttons >> i & 1) != 0;
  return made;
}

// The offset is in steps of a power of two. The last byte has its exponent, the stance, and whether a rotation follows.
EntityPose::Packed EntityPose::pack() const {
  const float widest = std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)});
  int exponent = 0;
  float per_metre = 1 / finest_pose_step;
  for (; exponent < 15 && widest * per_metre > INT16_MAX; ++exponent) per_metre /= 2;
  const glm::i16vec3 steps(glm::clamp(offset * per_metre + glm::sign(offset) / 2.0F, -32767.0F, 32767.0F));
  Packed packed{};
  std::memcpy(packed.data(), &steps, sizeof steps);
  std::memcpy(&packed[6], forward.data(), forward.size());
  packed[9] = std::uint8_t(pitch);
  packed[10] = std::uint8_t(exponent | int(stance) << 4 | int{rotation.has_value()} << 7);
  return packed;
}

void EntityPose::unpack(const Packed& packed) {
  std::array<std::int16_t, 3> steps{};
  std::memcpy(steps.data(), packed.data(), sizeof steps);
  offset =
      glm::max(glm::vec3(steps[0], steps[1], steps[2]), -32767.0F) * (finest_pose_step * float(1 << (packed[10] & 15)));
  std::memcpy(forward.data(), &packed[6], forward.size());
  pitch = std::int8_t(packed[9]);
  stance = Stance(packed[10] >> 4 & 7);
  if (packed[10] >= 128) rotation.emplace();
}

Bytes encode_from_client(const ClientMessage& message) { return encode_variant(message); }
Bytes encode_from_server(const ServerMessage& message) { return encode_variant(message); }

std::optional<ClientMessage> decode_from_client(std::span<const std::uint8_t> bytes) {
  // The rest of another version's greeting may be anything.
  if (bytes.size() >= 2 && bytes[0] == 0 && bytes[1] != protocol_version) return Hello{.protocol = bytes[1]};
  return decode_variant<ClientMessage>(bytes);
}

std::optional<ServerMessage> decode_from_server(std::span<const std::uint8_t> bytes) {
  return decode_variant<ServerMessage>(bytes);
}

}  // namespace terrella
