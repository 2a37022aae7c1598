#include <enet/enet.h>

#include <algorithm>

#include "net/transport/datagram_check.hpp"
#include "support/errors.hpp"
#include "support/link_end.hpp"
#include "support/relay.hpp"

namespace terrella {
namespace {

// A peer that speaks ENet but keeps none of the rules above it.
class RawPeer {
 public:
  explicit RawPeer(std::uint16_t port) {
    const ENetAddress address = {htonl(INADDR_LOOPBACK), port};
    peer_ = enet_host_connect(host_.get(), &address, channel_count, 0);
  }

  void poll() {
    for (ENetEvent event; enet_host_service(host_.get(), &event, 0) > 0;) {
      if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        if (!cipher) shake({event.packet->data, event.packet->dataLength});
        enet_packet_destroy(event.packet);
      }
    }
  }

  bool is_connected() const { return peer_->state == ENET_PEER_STATE_CONNECTED; }
  void skip_a_number() { ++peer_->channels[0].outgoingReliableSequenceNumber; }
  void send(Channel channel, const Bytes& bytes) {
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_RELIABLE);
    if (enet_peer_send(peer_, enet_uint8(channel), packet) != 0) enet_packet_destroy(packet);
  }
  void shake(std::span<const std::uint8_t> received = {}) {
    Bytes reply;
    if (handshake_.advance(received, reply) == Handshake::Progress::done)
      cipher = std::make_unique<Cipher>(handshake_.cipher());
    send(Channel::events, reply);
  }

  std::unique_ptr<Cipher> cipher;

 private:
  std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> host_{enet_host_create(nullptr, 1, channel_count, 0, 0),
                                                                enet_host_destroy};
  ENetPeer* peer_;
  TlsContext tls_{Identity::generate(), Role::client};
  Handshake handshake_{tls_};
};

class Transports : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(until([&] { return server.keys.size() == 1 && good.keys.size() == 1; }));
  }

  // Whatever the others did, the good client is still heard.
  void TearDown() override {
    server.inbox.clear();
    good.transport.send(good.link, Channel::events, Bytes{42});
    EXPECT_TRUE(until([&] { return std::ranges::count(server.inbox, Bytes{42}) == 1; }));
    EXPECT_TRUE(good.partings.empty());
  }

  bool until(const std::function<bool()>& done) {
    for (const Stopwatch clock; !done(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (clock.seconds() > 120) return false;
      server.poll();
      good.poll();
      if (raw) raw->poll();
    }
    return true;
  }

  RawPeer& connect_raw(bool shakes_hands) {
    raw = std::make_unique<RawPeer>(port);
    EXPECT_TRUE(until([&] { return raw->is_connected(); }));
    if (shakes_hands) raw->shake();
    EXPECT_TRUE(until([&] { return !shakes_hands || server.keys.size() == 2; }));
    return *raw;
  }

  bool is_dropped_as(Parting parting) {
    return until([&] { return !server.partings.empty(); }) && server.partings == std::vector{parting};
  }

  Identity server_key = Identity::generate();
  Identity good_key = Identity::generate();
  LinkEnd server{Transport::listen({"127.0.0.1", 0}, server_key,
                                   {.links = 4, .links_per_address = 4, .largest_backlog = 1 << 20, .patience = 4})};
  std::uint16_t port = server.transport.local().port;
  LinkEnd good{LinkEnd::dial(port, good_key)};
  std::unique_ptr<RawPeer> raw;
};

TEST_F(Transports, EachSideLearnsTheOthersKey) {
  EXPECT_EQ(server.keys[server.link], good_key.fingerprint());
  EXPECT_EQ(good.keys[good.link], server_key.fingerprint());
  EXPECT_TRUE(
      fails_with("cannot listen on 127.0.0.1", [&] { Transport::listen({"127.0.0.1", port}, server_key, {}); }));
}

TEST_F(Transports, MessagesCrossABadNetworkWholeInOrderAndUnread) {
  const Relay relay(port, {.delay = 0.005, .jitter = 0.01, .loss = 0.05});
  LinkEnd far(LinkEnd::dial(relay.port()));
  ASSERT_TRUE(until([&] { return far.poll(), server.keys.size() == 2; }));
  std::vector<Bytes> sent;
  for (std::size_t size = 1; size < 60'000; size *= 2) {
    sent.push_back(to_bytes("secret" + std::string(size, 'x')));
    server.transport.send(server.link, Channel::events, sent.back());
  }
  ASSERT_TRUE(until([&] { return far.poll(), far.inbox.size() == sent.size(); }));
  EXPECT_TRUE(far.inbox == sent);
  EXPECT_FALSE(relay.saw_secret());
}

TEST_F(Transports, DropAPeerThatIsNotSpeakingTls) {
  connect_raw(false).send(Channel::events, Bytes(200, 'x'));
  EXPECT_TRUE(is_dropped_as(Parting::malformed));
}

TEST_F(Transports, DropAPeerThatSendsUnsealedMessages) {
  connect_raw(true).send(Channel::bulk, Bytes(200, 'x'));
  EXPECT_TRUE(is_dropped_as(Parting::malformed));
}

TEST_F(Transports, DropAPeerThatAnnouncesAHugeMessage) {
  connect_raw(false).send(Channel::events, Bytes(1 << 20));
  EXPECT_TRUE(is_dropped_as(Parting::oversized));
}

TEST_F(Transports, DropAPeerThatReplays) {
  const Bytes sealed = connect_raw(true).cipher->seal(Channel::states, Bytes{1});
  raw->send(Channel::states, sealed);
  raw->send(Channel::states, sealed);
  EXPECT_TRUE(is_dropped_as(Parting::replayed));
  EXPECT_EQ(server.inbox.size(), 1U);
}

TEST_F(Transports, DropAPeerThatFloods) {
  connect_raw(true);
  for (int i = 0; i < 20'000; ++i) raw->send(Channel::events, raw->cipher->seal(Channel::events, Bytes{1}));
  EXPECT_TRUE(is_dropped_as(Parting::flooding));
  EXPECT_LT(server.inbox.size(), 5000U);
}

TEST_F(Transports, DropAPeerThatPilesUpPacketsBehindOneThatNeverComes) {
  connect_raw(false).skip_a_number();
  for (int i = 0; i < 10'000; ++i) raw->send(Channel::events, {});
  EXPECT_TRUE(is_dropped_as(Parting::flooding));
}

TEST_F(Transports, DropAPeerThatSaysNothing) {
  connect_raw(false);
  EXPECT_TRUE(is_dropped_as(Parting::silent));
}

TEST_F(Transports, DropAPeerThatDoesNotKeepUp) {
  connect_raw(true);
  for (int i = 0; i < 100; ++i) server.transport.send(server.link, Channel::events, Bytes(20'000));
  EXPECT_TRUE(is_dropped_as(Parting::slow));
}

TEST(Datagrams, MayNotAnnounceMoreFragmentsThanTheirSizeNeeds) {
  const auto check = [](std::uint32_t fragments, std::uint32_t total) {
    ENetProtocolSendFragment fragment = {.header = {.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT},
                                         .fragmentCount = htonl(fragments),
                                         .totalLength = htonl(total)};
    Bytes datagram(2 + sizeof fragment);
    std::memcpy(&datagram[2], &fragment, sizeof fragment);
    return check_datagram(datagram, 4000).oversized;
  };
  EXPECT_FALSE(check(3, 4000));
  EXPECT_TRUE(check(3, 4001));
  EXPECT_TRUE(check(1 << 20, 100));
}

}  // namespace
}  // namespace terrella
