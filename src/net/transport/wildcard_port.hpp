#pragma once

#include <enet/enet.h>

#include <cstdint>
#include <optional>

namespace terrella {

/// A UDP port on every address of the machine.
///
/// An answer must come from the address that was asked, but ENet sends from whichever the system picks. So this socket
/// never answers. It only notices which addresses are called, and a socket is then bound to each of those.
class WildcardPort {
 public:
  /// If it fails, `is_open` is false and errno says why.
  explicit WildcardPort(std::uint16_t port);
  WildcardPort(const WildcardPort&) = delete;
  WildcardPort& operator=(const WildcardPort&) = delete;
  ~WildcardPort();

  bool is_open() const { return address_.port != 0; }
  const ENetAddress& address() const { return address_; }

  /// Throws one datagram away, if any has come, and gives where it was sent to. ENet will send it again.
  std::optional<ENetAddress> take_call() const;
  /// Binds another socket to this port, on one address. From then on it gets all that is sent there.
  bool share_with(ENetSocket other, const ENetAddress& address) const;

 private:
  ENetSocket socket_;
  ENetAddress address_{};
};

}  // namespace terrella
