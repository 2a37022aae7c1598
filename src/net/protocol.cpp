#include "net/protocol.hpp"

#include <algorithm>

namespace terrella {
namespace {

constexpr std::array button_bits = {&Input::jump, &Input::descend,       &Input::sprint,      &Input::dig,
                                    &Input::use,  &Input::toggle_flight, &Input::toggle_cells};

template <typename Message>
Bytes encode_variant(const Message& message) {
  Bytes bytes;
  bytes.reserve(1000);
  bytes.push_back(std::uint8_t(message.index()));
  return std::visit([&bytes](const auto& body) { return to_bytes(body, std::move(bytes)); }, message);
}

template <typename Message, std::size_t Index = 0>
std::optional<Message> decode_variant(std::span<const std::uint8_t> bytes) {
  if constexpr (Index == std::variant_size_v<Message>) {
    return std::nullopt;
  } else {
    if (bytes.empty() || bytes[0] != Index) return decode_variant<Message, Index + 1>(bytes);
    auto body = from_bytes<std::variant_alternative_t<Index, Message>>(bytes.subspan(1));
    if (!body) return std::nullopt;
    return Message(std::move(*body));
  }
}

}  // namespace

InputFrame InputFrame::of(const Input& input) {
  const auto bounded = [](double value, double limit) {
    return std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
  };
  InputFrame frame = {.forward = std::int8_t(std::lround(bounded(input.forward, 1) * 127)),
                      .right = std::int8_t(std::lround(bounded(input.right, 1) * 127)),
                      .turn = float(bounded(input.turn, 1e6)),
                      .tilt = float(bounded(input.tilt, 1e6)),
                      .actions = input.actions};
  for (std::size_t i = 0; i < button_bits.size(); ++i) frame.buttons |= std::uint8_t(int{input.*button_bits[i]} << i);
  return frame;
}

Input InputFrame::input() const {
  Input made = {.forward = std::max(forward / 127.0, -1.0),
                .right = std::max(right / 127.0, -1.0),
                .turn = turn,
                .tilt = tilt,
                .actions = actions};
  for (std::size_t i = 0; i < button_bits.size(); ++i) made.*button_bits[i] = (buttons >> i & 1) != 0;
  return made;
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
