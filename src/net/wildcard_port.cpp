#include "net/wildcard_port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

namespace terrella {

WildcardPort::WildcardPort(std::uint16_t port) : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
  const ENetAddress any = {ENET_HOST_ANY, port};
  const int on = 1;
  if (setsockopt(socket_, IPPROTO_IP, IP_PKTINFO, &on, sizeof on) == 0 && enet_socket_bind(socket_, &any) == 0)
    enet_socket_get_address(socket_, &address_);
}

WildcardPort::~WildcardPort() { enet_socket_destroy(socket_); }

std::optional<ENetAddress> WildcardPort::take_call() const {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in_pktinfo))> control{};
  msghdr message = {};
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  const cmsghdr* header = recvmsg(socket_, &message, MSG_DONTWAIT) >= 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header == nullptr) return std::nullopt;
  in_pktinfo packet{};
  std::memcpy(&packet, CMSG_DATA(header), sizeof packet);
  return ENetAddress{packet.ipi_spec_dst.s_addr, address_.port};
}

// Both sockets allow it only for this moment, so that no other program can take a share.
bool WildcardPort::share_with(ENetSocket other, const ENetAddress& address) const {
  for (const ENetSocket each : {socket_, other}) enet_socket_set_option(each, ENET_SOCKOPT_REUSEADDR, 1);
  const bool is_bound = enet_socket_bind(other, &address) == 0;
  for (const ENetSocket each : {socket_, other}) enet_socket_set_option(each, ENET_SOCKOPT_REUSEADDR, 0);
  return is_bound;
}

}  // namespace terrella
