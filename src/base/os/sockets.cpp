#include "base/os/sockets.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

namespace terrella {

bool wait_for_socket(int socket, bool to_write, double seconds) {
  pollfd wanted = {socket, short(POLLIN | (to_write ? POLLOUT : 0)), 0};
  return poll(&wanted, 1, int(seconds * 1000)) != 0;
}

bool note_destinations(int socket) {
  const int on = 1;
  return setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof on) == 0;
}

std::optional<std::uint32_t> take_destination(int socket) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in_pktinfo))> control{};
  msghdr message = {};
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  const cmsghdr* header = recvmsg(socket, &message, MSG_DONTWAIT) >= 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header == nullptr) return std::nullopt;
  in_pktinfo packet{};
  std::memcpy(&packet, CMSG_DATA(header), sizeof packet);
  return packet.ipi_spec_dst.s_addr;
}

}  // namespace terrella
