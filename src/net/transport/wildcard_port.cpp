#include "net/transport/wildcard_port.hpp"

#include "base/os/sockets.hpp"

namespace terrella {

WildcardPort::WildcardPort(std::uint16_t port) : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
  const ENetAddress any = {ENET_HOST_ANY, port};
  if (note_destinations(socket_) && enet_socket_bind(socket_, &any) == 0) enet_socket_get_address(socket_, &address_);
}

WildcardPort::~WildcardPort() { enet_socket_destroy(socket_); }

std::optional<ENetAddress> WildcardPort::take_call() const {
  const std::optional<std::uint32_t> host = take_destination(socket_);
  return host ? std::optional(ENetAddress{*host, address_.port}) : std::nullopt;
}

// SO_REUSEADDR is on only during the bind, so that no other program can bind the port too.
bool WildcardPort::share_with(ENetSocket other, const ENetAddress& address) const {
  for (const ENetSocket each : {socket_, other}) enet_socket_set_option(each, ENET_SOCKOPT_REUSEADDR, 1);
  const bool is_bound = enet_socket_bind(other, &address) == 0;
  for (const ENetSocket each : {socket_, other}) enet_socket_set_option(each, ENET_SOCKOPT_REUSEADDR, 0);
  return is_bound;
}

}  // namespace terrella
