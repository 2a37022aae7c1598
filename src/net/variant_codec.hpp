#pragma once

#include <terrella/core/wire.hpp>
#include <variant>

namespace terrella {

// A message is a byte for its type, and then its fields.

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

}  // namespace terrella
