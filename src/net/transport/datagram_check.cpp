#include "net/transport/datagram_check.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <cstring>

namespace terrella {

DatagramCheck check_datagram(std::span<const std::uint8_t> datagram, std::size_t largest_packet) {
  // At the smallest MTU that ENet allows, a fragment still carries more than this.
  constexpr std::size_t least_fragment = 500;
  DatagramCheck check;
  if (datagram.size() < 2) return check;
  const unsigned header = unsigned(datagram[0] << 8) | datagram[1];
  if (const unsigned slot = header & ENET_PROTOCOL_MAXIMUM_PEER_ID; slot != ENET_PROTOCOL_MAXIMUM_PEER_ID)
    check.peer = slot;

  for (std::size_t at = (header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? 4 : 2; at < datagram.size();) {
    const auto number = enet_uint8(datagram[at] & ENET_PROTOCOL_COMMAND_MASK);
    const std::size_t size = number < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(number) : 0;
    if (size == 0 || at + size > datagram.size()) break;
    ENetProtocol command{};
    std::memcpy(&command, &datagram[at], std::min(size, sizeof command));
    at += size;
    check.sends += int{number >= ENET_PROTOCOL_COMMAND_SEND_RELIABLE};
    if (number == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
      at += ENET_NET_TO_HOST_16(command.sendReliable.dataLength);
    } else if (number == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE) {
      at += ENET_NET_TO_HOST_16(command.sendUnreliable.dataLength);
    } else if (number == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
      at += ENET_NET_TO_HOST_16(command.sendUnsequenced.dataLength);
    } else if (number == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT ||
               number == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) {
      at += ENET_NET_TO_HOST_16(command.sendFragment.dataLength);
      const std::size_t total = ENET_NET_TO_HOST_32(command.sendFragment.totalLength);
      const std::size_t fragments = ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount);
      check.oversized = check.oversized || total > largest_packet || fragments > total / least_fragment + 1;
    }
  }
  return check;
}

}  // namespace terrella
