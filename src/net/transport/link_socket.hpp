#pragma once

#include <enet/enet.h>

#include <algorithm>

#include "base/rate_limit.hpp"
#include "base/stopwatch.hpp"
#include "net/transport/datagram_check.hpp"
#include "net/transport/transport.hpp"

namespace terrella {

inline std::string dotted(const ENetAddress& address) {
  std::array<char, 16> text{};
  enet_address_get_host_ip(&address, text.data(), text.size());
  return text.data();
}

/// What the sockets of one Transport have in common.
struct LinkContext {
  /// A handshake costs about a millisecond.
  static constexpr double handshakes_per_second = 100;
  static constexpr double burst_seconds = 4;

  Transport::Limits limits;
  TlsContext tls;
  Stopwatch clock{};
  RateLimit handshakes{handshakes_per_second, burst_seconds* handshakes_per_second};
  RateLimits callers{1, 2.0 * double(limits.links_per_address)};
  std::uint64_t links_opened = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
};

/// One of ENet's hosts, which is one socket, and the links that run through it.
class LinkSocket {
 public:
  using Listener = Transport::Listener;

  // What goes with one of ENet's peers.
  struct Link {
    LinkSocket* host = nullptr;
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
    std::vector<std::pair<Channel, Bytes>> staged;
  };

  /// If it fails, `enet` is null and errno says why.
  LinkSocket(LinkContext& context, const ENetAddress* bound) : context_(context), links_(context.limits.links) {
    const Transport::Limits& limits = context.limits;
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

  LinkSocket(const LinkSocket&) = delete;
  LinkSocket& operator=(const LinkSocket&) = delete;
  ~LinkSocket() {
    for (const Link& link : links_) {
      if (link.id != LinkId()) enet_peer_disconnect_now(link.peer, enet_uint32(Parting::closed));
    }
  }

  ENetHost* enet() const { return enet_.get(); }
  /// Whether any link is open or still closing.
  bool has_links() const {
    return std::ranges::any_of(links_, [](const Link& link) { return link.id != LinkId(); });
  }

  Link* find(LinkId id) {
    Link& link = links_[std::uint64_t(id) % links_.size()];
    return link.id == id && id != LinkId() && !link.closing && !link.fault ? &link : nullptr;
  }

  void open(ENetPeer* peer) {
    Link& link = *static_cast<Link*>(peer->data);
    link.id = LinkId(++context_.links_opened * links_.size() + peer->incomingPeerID);
    link.address = dotted(peer->address);
    link.sends = link.messages = {context_.limits.messages_per_second,
                                  LinkContext::burst_seconds * context_.limits.messages_per_second};
    link.bytes = {context_.limits.bytes_per_second, LinkContext::burst_seconds * context_.limits.bytes_per_second};
    link.deadline = context_.clock.seconds() + context_.limits.patience;
    const auto milliseconds = enet_uint32(context_.limits.patience * 1000);
    enet_peer_timeout(peer, 0, milliseconds, milliseconds);
  }

  void close(Link& link) const {
    transmit_staged(link);
    link.closing = true;
    link.deadline = context_.clock.seconds() + closing_seconds;
    enet_peer_disconnect_later(link.peer, enet_uint32(Parting::closed));
  }

  void transmit(Link& link, Channel channel, const Bytes& bytes) const {
    if (link.backlog + bytes.size() > context_.limits.largest_backlog) {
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

  void transmit_staged(Link& link) const {
    for (const auto& [channel, bytes] : link.staged) transmit(link, channel, bytes);
    link.staged.clear();
  }

  void flush() {
    for (Link& link : links_) transmit_staged(link);
    enet_host_flush(enet_.get());
  }

  void poll(Listener& listener) {
    const double end = context_.clock.seconds() + poll_seconds + poll_seconds_a_link * double(enet_->connectedPeers);
    // ENet stops after so many datagrams even if none made an event, so under a flood it must be asked again.
    for (bool more = true; more;) {
      const enet_uint32 before = enet_->totalReceivedPackets;
      ENetEvent event;
      const int result = enet_host_service(enet_.get(), &event, 0);
      if (result > 0) handle(event, listener);
      while (enet_host_check_events(enet_.get(), &event) > 0) handle(event, listener);
      more = (result > 0 || enet_->totalReceivedPackets != before) && context_.clock.seconds() < end;
    }
    const double now = context_.clock.seconds();
    for (Link& link : links_) {
      if (link.id == LinkId() || (!link.fault && now < link.deadline)) continue;
      const Parting parting = link.fault.value_or(link.closing     ? Parting::closed
                                                  : link.handshake ? Parting::silent
                                                                   : Parting::timed_out);
      enet_peer_disconnect_now(link.peer, enet_uint32(parting));
      forget(link, parting, false, listener);
    }
    context_.bytes_sent += std::exchange(enet_->totalSentData, 0);
    context_.bytes_received += std::exchange(enet_->totalReceivedData, 0);
  }

 private:
  static constexpr double poll_seconds = 0.004;
  static constexpr double poll_seconds_a_link = 10e-6;
  static constexpr double closing_seconds = 2;

  struct Destroy {
    void operator()(ENetHost* host) const { enet_host_destroy(host); }
  };

  std::size_t largest_packet() const { return context_.limits.largest_message + Cipher::overhead; }

  // Returning 1 throws the datagram away.
  static int intercept(ENetHost* enet, ENetEvent* /*event*/) {
    LinkSocket& host = *static_cast<Link*>(enet->peers[0].data)->host;
    const auto [slot, sends, oversized] =
        check_datagram({enet->receivedData, enet->receivedDataLength}, host.largest_packet());
    if (!slot || *slot >= host.links_.size()) return int{oversized};
    Link& link = host.links_[*slot];
    if (link.id == LinkId() || link.peer->address.host != enet->receivedAddress.host ||
        link.peer->address.port != enet->receivedAddress.port) {
      return int{oversized};
    }
    // Twice the messages allows for those that are sent again.
    if (!link.sends.take(host.context_.clock.seconds(), sends / 2.0)) link.fault = Parting::flooding;
    if (oversized) link.fault = Parting::oversized;
    if (!link.bytes.take(host.context_.clock.seconds(), std::max(double(enet->receivedDataLength), 100.0)))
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
    const double now = context_.clock.seconds();
    if ((!is_loopback(link.address) && !context_.callers.take(link.address, now)) || !context_.handshakes.take(now)) {
      link.fault = Parting::busy;
      return;
    }
    shake_hands(link, link.handshake.emplace(context_.tls), {}, listener);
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
    if (!link.messages.take(context_.clock.seconds())) {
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

  LinkContext& context_;
  std::vector<Link> links_;
  std::unique_ptr<ENetHost, Destroy> enet_;  // After the links, which its packets point to.
  Bytes opened_;
};

}  // namespace terrella
