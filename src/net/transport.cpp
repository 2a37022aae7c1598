#include "net/transport.hpp"

#include <enet/enet.h>
#include <fmt/core.h>

#include <cerrno>
#include <terrella/core/error.hpp>

#include "core/rate_limit.hpp"
#include "core/stopwatch.hpp"
#include "net/datagram_check.hpp"

namespace terrella {
namespace {

constexpr double poll_seconds = 0.004;
constexpr double closing_seconds = 2;
constexpr double burst_seconds = 4;
// A handshake costs about a millisecond.
constexpr double handshakes_per_second = 100;

ENetAddress look_up(const Endpoint& endpoint) {
  ENetAddress address = {0, endpoint.port};
  if (enet_address_set_host(&address, endpoint.host.c_str()) != 0)
    throw Error(fmt::format("cannot find the host '{}'; check its spelling", endpoint.host));
  return address;
}

std::string dotted(const ENetAddress& address) {
  std::array<char, 16> text{};
  enet_address_get_host_ip(&address, text.data(), text.size());
  return text.data();
}

}  // namespace

std::string_view describe(Parting parting) {
  constexpr std::array<std::string_view, 9> texts = {
      "the connection timed out",      "the connection was closed",   "a message made no sense",
      "a message was too large",       "a message was replayed",      "too much was sent, too fast",
      "nothing was said for too long", "the connection was too slow", "too many are joining at once"};
  return texts[std::min(std::size_t(parting), texts.size() - 1)];
}

class Transport::Host {
 public:
  // What goes with one of ENet's peers.
  struct Link {
    Host* host = nullptr;
    ENetPeer* peer = nullptr;
    std::size_t backlog = 0;
    LinkId id{};  ///< Zero while the slot is free.
    std::string address;
    std::optional<Handshake> handshake;
    std::optional<Cipher> cipher;
    RateLimit messages{0, 0};
    RateLimit sends{0, 0};
    RateLimit bytes{0, 0};
    double deadline = HUGE_VAL;
    bool closing = false;
    std::optional<Parting> fault;
  };

  Host(const ENetAddress* bound, const Identity& identity, const Limits& limits)
      : limits_(limits), tls_(identity, bound != nullptr ? Role::server : Role::client), links_(limits.links) {
    // On POSIX systems ENet needs no set-up or clean-up beyond this.
    enet_initialize();
    enet_.reset(enet_host_create(bound, limits.links, channel_count, 0, 0));
    if (!enet_) return;
    enet_->maximumPacketSize = std::max(largest_packet(), limits.largest_backlog);
    enet_->maximumWaitingData = std::max(4 * largest_packet(), std::size_t(limits.bytes_per_second));
    enet_->duplicatePeers = limits.links_per_address;
    enet_->intercept = intercept;
    enet_socket_set_option(enet_->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    for (std::size_t slot = 0; slot < links_.size(); ++slot) {
      links_[slot].host = this;
      links_[slot].peer = &enet_->peers[slot];
      enet_->peers[slot].data = &links_[slot];
    }
  }

  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    for (const Link& link : links_) {
      if (link.id != LinkId()) enet_peer_disconnect_now(link.peer, enet_uint32(Parting::closed));
    }
  }

  ENetHost* enet() const { return enet_.get(); }
  const std::vector<Link>& links() const { return links_; }

  Link* find(LinkId id) {
    Link& link = links_[std::uint64_t(id) % links_.size()];
    return link.id == id && id != LinkId() && !link.closing && !link.fault ? &link : nullptr;
  }

  void open(ENetPeer* peer) {
    Link& link = *static_cast<Link*>(peer->data);
    link.id = LinkId(++links_opened_ * links_.size() + peer->incomingPeerID);
    link.address = dotted(peer->address);
    link.sends = link.messages = {limits_.messages_per_second, burst_seconds * limits_.messages_per_second};
    link.bytes = {limits_.bytes_per_second, burst_seconds * limits_.bytes_per_second};
    link.deadline = clock_.seconds() + limits_.patience;
    const auto milliseconds = enet_uint32(limits_.patience * 1000);
    enet_peer_timeout(peer, 0, milliseconds, milliseconds);
  }

  void close(Link& link) {
    link.closing = true;
    link.deadline = clock_.seconds() + closing_seconds;
    enet_peer_disconnect_later(link.peer, enet_uint32(Parting::closed));
  }

  void transmit(Link& link, Channel channel, const Bytes& bytes) const {
    if (link.backlog + bytes.size() > limits_.largest_backlog) {
      link.fault = Parting::slow;
      return;
    }
    const enet_uint32 flags = channel == Channel::states
                                  ? ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT
                                  : ENET_PACKET_FLAG_RELIABLE;
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), flags);
    if (packet == nullptr) throw std::bad_alloc();
    link.backlog += bytes.size();
    packet->userData = &link;
    packet->freeCallback = [](ENetPacket* done) { static_cast<Link*>(done->userData)->backlog -= done->dataLength; };
    if (enet_peer_send(link.peer, enet_uint8(channel), packet) != 0) enet_packet_destroy(packet);
  }

  void poll(Listener& listener) {
    const double end = clock_.seconds() + poll_seconds;
    // ENet stops after so many datagrams even if none made an event, so under a flood it must be asked again.
    for (bool more = true; more;) {
      const enet_uint32 before = enet_->totalReceivedPackets;
      ENetEvent event;
      const int result = enet_host_service(enet_.get(), &event, 0);
      if (result > 0) handle(event, listener);
      while (enet_host_check_events(enet_.get(), &event) > 0) handle(event, listener);
      more = (result > 0 || enet_->totalReceivedPackets != before) && clock_.seconds() < end;
    }
    const double now = clock_.seconds();
    for (Link& link : links_) {
      if (link.id == LinkId() || (!link.fault && now < link.deadline)) continue;
      const Parting parting = link.fault.value_or(link.closing     ? Parting::closed
                                                  : link.handshake ? Parting::silent
                                                                   : Parting::timed_out);
      enet_peer_disconnect_now(link.peer, enet_uint32(parting));
      forget(link, parting, false, listener);
    }
    sent_ += std::exchange(enet_->totalSentData, 0);
    received_ += std::exchange(enet_->totalReceivedData, 0);
  }

  std::uint64_t bytes_sent() const { return sent_; }
  std::uint64_t bytes_received() const { return received_; }

 private:
  struct Destroy {
    void operator()(ENetHost* host) const { enet_host_destroy(host); }
  };

  std::size_t largest_packet() const { return limits_.largest_message + Cipher::overhead; }

  // Returning 1 throws the datagram away.
  static int intercept(ENetHost* enet, ENetEvent* /*event*/) {
    Host& host = *static_cast<Link*>(enet->peers[0].data)->host;
    const auto [slot, sends, oversized] =
        check_datagram({enet->receivedData, enet->receivedDataLength}, host.largest_packet());
    if (!slot || *slot >= host.links_.size()) return int{oversized};
    Link& link = host.links_[*slot];
    if (link.id == LinkId() || link.peer->address.host != enet->receivedAddress.host ||
        link.peer->address.port != enet->receivedAddress.port) {
      return int{oversized};
    }
    // Twice the messages allows for those that are sent again.
    if (!link.sends.take(host.clock_.seconds(), sends / 2.0)) link.fault = Parting::flooding;
    if (oversized) link.fault = Parting::oversized;
    if (!link.bytes.take(host.clock_.seconds(), std::max(double(enet->receivedDataLength), 100.0)))
      link.fault = Parting::flooding;
    return int{link.fault.has_value()};
  }

  void handle(const ENetEvent& event, Listener& listener) {
    Link& link = *static_cast<Link*>(event.peer->data);
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      begin(link, listener);
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      const bool known = event.data <= enet_uint32(Parting::busy);
      if (link.id != LinkId()) forget(link, known ? Parting(event.data) : Parting::closed, event.data != 0, listener);
    } else {
      const std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> packet(event.packet, enet_packet_destroy);
      if (find(link.id) != nullptr) take(link, Channel(event.channelID), {packet->data, packet->dataLength}, listener);
    }
  }

  void begin(Link& link, Listener& listener) {
    if (link.id == LinkId()) open(link.peer);
    // By default ENet drops unreliable packets whenever the round trip varies.
    enet_peer_throttle_configure(link.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    const double now = clock_.seconds();
    if ((!is_loopback(link.address) && !callers_.take(link.address, now)) || !handshakes_.take(now)) {
      link.fault = Parting::busy;
      return;
    }
    shake_hands(link, link.handshake.emplace(tls_), {}, listener);
  }

  void shake_hands(Link& link, Handshake& handshake, std::span<const std::uint8_t> received, Listener& listener) const {
    Bytes reply;
    const Handshake::Progress progress = handshake.advance(received, reply);
    if (!reply.empty()) transmit(link, Channel::events, reply);
    if (progress == Handshake::Progress::failed) link.fault = Parting::malformed;
    if (progress != Handshake::Progress::done) return;
    const std::string fingerprint = handshake.peer_fingerprint();
    link.cipher = handshake.cipher();
    link.handshake.reset();
    link.deadline = HUGE_VAL;
    listener.linked(link.id, fingerprint);
  }

  void take(Link& link, Channel channel, std::span<const std::uint8_t> bytes, Listener& listener) {
    if (!link.messages.take(clock_.seconds())) {
      link.fault = Parting::flooding;
    } else if (bytes.size() > largest_packet()) {
      link.fault = Parting::oversized;
    } else if (link.handshake && channel == Channel::events) {
      shake_hands(link, *link.handshake, bytes, listener);
    } else if (!link.cipher) {
      link.fault = Parting::malformed;
    } else {
      const Cipher::Verdict verdict = link.cipher->open(channel, bytes, opened_);
      if (verdict == Cipher::Verdict::fresh) listener.received(link.id, channel, opened_);
      if (verdict == Cipher::Verdict::replayed) link.fault = Parting::replayed;
      if (verdict == Cipher::Verdict::forged) link.fault = Parting::malformed;
    }
  }

  static void forget(Link& link, Parting parting, bool by_peer, Listener& listener) {
    const Link was = std::exchange(link, {link.host, link.peer, link.backlog});
    if (!was.closing) listener.parted(was.id, was.address, parting, by_peer);
  }

  Limits limits_;
  TlsContext tls_;
  Stopwatch clock_;
  RateLimit handshakes_{handshakes_per_second, burst_seconds* handshakes_per_second};
  RateLimits callers_{1, 2.0 * double(limits_.links_per_address)};
  std::vector<Link> links_;
  std::unique_ptr<ENetHost, Destroy> enet_;  // After the links, which its packets point to.
  std::uint64_t links_opened_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t received_ = 0;
  Bytes opened_;
};

Transport::Transport(std::unique_ptr<Host> host) : host_(std::move(host)) {}
Transport::Transport(Transport&& other) noexcept = default;
Transport::~Transport() = default;

Transport Transport::listen(const Endpoint& endpoint, const Identity& identity, const Limits& limits) {
  const ENetAddress address = look_up(endpoint);
  auto host = std::make_unique<Host>(&address, identity, limits);
  if (host->enet() == nullptr)
    throw Error(fmt::format("cannot listen on {}: {}", endpoint.text(), std::strerror(errno)));
  return Transport(std::move(host));
}

Transport Transport::connect(const Endpoint& endpoint, const Identity& identity, const Limits& limits) {
  const ENetAddress address = look_up(endpoint);
  auto host = std::make_unique<Host>(nullptr, identity, limits);
  ENetPeer* peer = host->enet() != nullptr ? enet_host_connect(host->enet(), &address, channel_count, 0) : nullptr;
  if (peer == nullptr) throw Error(fmt::format("cannot connect to {}: {}", endpoint.text(), std::strerror(errno)));
  host->open(peer);
  return Transport(std::move(host));
}

Endpoint Transport::local() const { return {dotted(host_->enet()->address), host_->enet()->address.port}; }
void Transport::poll(Listener& listener) { host_->poll(listener); }
void Transport::flush() { enet_host_flush(host_->enet()); }

void Transport::send(LinkId link, Channel channel, std::span<const std::uint8_t> message) {
  Host::Link* found = host_->find(link);
  if (found != nullptr && found->cipher) host_->transmit(*found, channel, found->cipher->seal(channel, message));
}

void Transport::close(LinkId link) {
  if (Host::Link* found = host_->find(link)) host_->close(*found);
}

void Transport::drop(LinkId link, Parting parting) {
  if (Host::Link* found = host_->find(link)) found->fault = parting;
}

std::size_t Transport::backlog(LinkId link) const {
  const Host::Link* found = host_->find(link);
  return found != nullptr ? found->backlog : 0;
}

double Transport::round_trip(LinkId link) const {
  const Host::Link* found = host_->find(link);
  return found != nullptr ? found->peer->roundTripTime / 1000.0 : 0;
}

std::string Transport::address(LinkId link) const {
  const Host::Link* found = host_->find(link);
  return found != nullptr ? found->address : "";
}

bool Transport::has_links() const {
  return std::ranges::any_of(host_->links(), [](const Host::Link& link) { return link.id != LinkId(); });
}

std::uint64_t Transport::bytes_sent() const { return host_->bytes_sent(); }
std::uint64_t Transport::bytes_received() const { return host_->bytes_received(); }

}  // namespace terrella
