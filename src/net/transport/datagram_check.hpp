#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace terrella {

/// What a look at an ENet datagram finds, before ENet itself acts on it.
struct DatagramCheck {
  std::optional<std::size_t> peer;  ///< The slot that it claims to be for, unless it asks to connect.
  int sends = 0;           ///< Packets and fragments. ENet keeps each that is early in a list, which it searches.
  bool oversized = false;  ///< It announces a packet, or a number of fragments, past the limit.
};

/// ENet allocates for whatever size and count a first fragment announces, so those must be bounded first.
DatagramCheck check_datagram(std::span<const std::uint8_t> datagram, std::size_t largest_packet);

}  // namespace terrella
