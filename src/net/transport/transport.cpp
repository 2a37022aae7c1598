#include "net/transport/transport.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <list>
#include <terrella/core/error.hpp>

#include "net/transport/link_socket.hpp"
#include "net/transport/wildcard_port.hpp"

namespace terrella {
namespace {

// Of a machine's addresses, in use at once.
constexpr std::size_t most_sockets = 32;

ENetAddress look_up(const Endpoint& endpoint) {
  ENetAddress address = {0, endpoint.port};
  if (enet_address_set_host(&address, endpoint.host.c_str()) != 0)
    throw Error(fmt::format("cannot find the host '{}'; check its spelling", endpoint.host));
  return address;
}

}  // namespace

std::string_view describe(Parting parting) {
  constexpr std::array<std::string_view, 9> texts = {
      "the connection timed out",      "the connection was closed",   "a message made no sense",
      "a message was too large",       "a message was replayed",      "too much was sent, too fast",
      "nothing was said for too long", "the connection was too slow", "too many are joining at once"};
  return texts[std::min(std::size_t(parting), texts.size() - 1)];
}

struct Transport::Sockets {
  LinkContext context;
  std::optional<WildcardPort> wildcard{};
  std::list<LinkSocket> open{};

  LinkSocket::Link* find(LinkId id) {
    for (LinkSocket& socket : open) {
      if (LinkSocket::Link* link = socket.find(id)) return link;
    }
    return nullptr;
  }

  // Opens a socket on each address that has been called and has none.
  void answer_calls(const WildcardPort& port) {
    constexpr int most_calls = 256;
    for (int i = 0; i < most_calls; ++i) {
      const std::optional<ENetAddress> called = port.take_call();
      if (!called) return;
      if (std::ranges::count(open, called->host, [](LinkSocket& socket) { return socket.enet()->address.host; }) != 0)
        continue;
      if (open.size() == most_sockets) open.remove_if([](const LinkSocket& socket) { return !socket.has_links(); });
      if (open.size() == most_sockets) continue;
      ENetHost* enet = open.emplace_back(context, nullptr).enet();
      if (enet != nullptr && port.share_with(enet->socket, *called)) {
        enet->address = *called;
      } else {
        open.pop_back();
      }
    }
  }
};

Transport::Transport(const Identity& identity, Role role, const Limits& limits)
    : sockets_(new Sockets{{limits, {identity, role}}}) {}
Transport::Transport(Transport&& other) noexcept = default;
Transport::~Transport() = default;

Transport Transport::listen(const Endpoint& endpoint, const Identity& identity, const Limits& limits) {
  const ENetAddress address = look_up(endpoint);
  Transport made(identity, Role::server, limits);
  auto& [context, wildcard, open] = *made.sockets_;
  if (address.host == ENET_HOST_ANY ? !wildcard.emplace(address.port).is_open()
                                    : open.emplace_back(context, &address).enet() == nullptr)
    throw Error(fmt::format("cannot listen on {}: {}", endpoint.text(), std::strerror(errno)));
  return made;
}

Transport Transport::connect(const Endpoint& endpoint, const Identity& identity, const Limits& limits) {
  const ENetAddress address = look_up(endpoint);
  Transport made(identity, Role::client, limits);
  LinkSocket& socket = made.sockets_->open.emplace_back(made.sockets_->context, nullptr);
  ENetPeer* peer = socket.enet() != nullptr ? enet_host_connect(socket.enet(), &address, channel_count, 0) : nullptr;
  if (peer == nullptr) throw Error(fmt::format("cannot connect to {}: {}", endpoint.text(), std::strerror(errno)));
  socket.open(peer);
  return made;
}

Endpoint Transport::local() const {
  const auto& [context, wildcard, open] = *sockets_;
  const ENetAddress& address = wildcard ? wildcard->address() : open.front().enet()->address;
  return {dotted(address), address.port};
}

void Transport::poll(Listener& listener) {
  if (const auto& wildcard = sockets_->wildcard) sockets_->answer_calls(*wildcard);
  for (LinkSocket& socket : sockets_->open) socket.poll(listener);
}

void Transport::flush() {
  for (LinkSocket& socket : sockets_->open) socket.flush();
}

void Transport::stage(LinkId link, Channel channel, std::span<const std::uint8_t> message) {
  LinkSocket::Link* found = sockets_->find(link);
  if (found != nullptr && found->cipher) found->staged.emplace_back(channel, found->cipher->seal(channel, message));
}

void Transport::send(LinkId link, Channel channel, std::span<const std::uint8_t> message) {
  stage(link, channel, message);
  if (LinkSocket::Link* found = sockets_->find(link)) found->host->transmit_staged(*found);
}

void Transport::close(LinkId link) {
  if (LinkSocket::Link* found = sockets_->find(link)) found->host->close(*found);
}

void Transport::drop(LinkId link, Parting parting) {
  if (LinkSocket::Link* found = sockets_->find(link)) found->fault = parting;
}

std::size_t Transport::backlog(LinkId link) const {
  const LinkSocket::Link* found = sockets_->find(link);
  return found != nullptr ? found->backlog : 0;
}

double Transport::round_trip(LinkId link) const {
  const LinkSocket::Link* found = sockets_->find(link);
  return found != nullptr ? found->peer->roundTripTime / 1000.0 : 0;
}

std::string Transport::address(LinkId link) const {
  const LinkSocket::Link* found = sockets_->find(link);
  return found != nullptr ? found->address : "";
}

bool Transport::has_links() const { return std::ranges::any_of(sockets_->open, &LinkSocket::has_links); }
std::uint64_t Transport::bytes_sent() const { return sockets_->context.bytes_sent; }
std::uint64_t Transport::bytes_received() const { return sockets_->context.bytes_received; }

}  // namespace terrella
