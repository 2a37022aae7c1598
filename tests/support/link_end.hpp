#pragma once

#include <map>

#include "net/transport/transport.hpp"

namespace terrella {

/// One end of some connections, which notes all that happens to it.
struct LinkEnd final : Transport::Listener {
  explicit LinkEnd(Transport made) : transport(std::move(made)) {}

  static Transport dial(std::uint16_t port, const Identity& identity = Identity::generate()) {
    return Transport::connect({"127.0.0.1", port}, identity,
                              {.largest_message = 1 << 20, .messages_per_second = 1e6, .bytes_per_second = 1e8});
  }

  void poll() { transport.poll(*this); }
  void linked(LinkId id, const std::string& fingerprint) override { keys[link = id] = fingerprint; }
  void received(LinkId /*id*/, Channel /*channel*/, std::span<const std::uint8_t> message) override {
    inbox.emplace_back(message.begin(), message.end());
  }
  void parted(LinkId /*id*/, const std::string& /*address*/, Parting parting, bool /*by_peer*/) override {
    partings.push_back(parting);
  }

  Transport transport;
  LinkId link{};  ///< The latest.
  std::map<LinkId, std::string> keys;
  std::vector<Bytes> inbox;
  std::vector<Parting> partings;
};

}  // namespace terrella
