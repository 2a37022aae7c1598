#pragma once

#include <functional>

#include "net/transport/address.hpp"
#include "net/transport/handshake.hpp"

namespace terrella {

/// Names one connection, and never another.
enum class LinkId : std::uint64_t {};

/// Why a connection ended. The numbers travel, so add to the end.
enum class Parting : std::uint8_t {
  timed_out,
  closed,
  malformed,
  oversized,
  replayed,
  flooding,
  silent,
  slow,
  busy,
};

/// Such as "it sent too much, too fast".
std::string_view describe(Parting parting);

/// Encrypted, authenticated messages over ENet. It knows nothing of what they say. Used from one thread.
///
/// Whatever a peer does, the memory and the time spent on it are bounded by `Limits`, and it is then dropped.
class Transport {
 public:
  struct Limits {
    std::size_t links = 1;  ///< Through each of this machine's addresses.
    std::size_t links_per_address = 1;
    std::size_t largest_message = 4 << 10;  ///< That may be received.
    std::size_t largest_backlog = 4 << 20;  ///< Of bytes sent to one peer and not yet acknowledged.
    // What one peer may send each second. Four seconds' worth may come at once, after a stall.
    double messages_per_second = 250;
    double bytes_per_second = 250'000;  ///< A datagram counts as 100 at least.
    double patience = 10;               ///< In seconds, for a handshake or for any sign of life.
  };

  struct Listener {
    virtual ~Listener() = default;
    /// The handshake is done, and the peer holds the key with this fingerprint.
    virtual void linked(LinkId link, const std::string& fingerprint) = 0;
    virtual void received(LinkId link, Channel channel, std::span<const std::uint8_t> message) = 0;
    /// Also for a connection that never got as far as `linked`; not for one that the listener closed itself.
    virtual void parted(LinkId link, const std::string& address, Parting parting, bool by_peer) = 0;
  };

  /// These two throw an Error that names the endpoint and the cause.
  static Transport listen(const Endpoint& endpoint, const Identity& identity, const Limits& limits);
  static Transport connect(const Endpoint& endpoint, const Identity& identity, const Limits& limits);

  Transport(Transport&& other) noexcept;
  /// Tells every peer, but waits for none.
  ~Transport();

  Endpoint local() const;
  /// Sends, receives and tells the listener, for a few milliseconds at most. It never waits.
  void poll(Listener& listener);
  void flush();

  // These do nothing, or give zero, for a link that is gone.
  void send(LinkId link, Channel channel, std::span<const std::uint8_t> message);
  /// Seals a message, which goes with the link's next, or with `flush`. Threads may call this at once for different
  /// links.
  void stage(LinkId link, Channel channel, std::span<const std::uint8_t> message);
  /// After what has been sent has arrived, if that is soon.
  void close(LinkId link);
  /// At once. The listener hears of it in the next `poll`.
  void drop(LinkId link, Parting parting);
  std::size_t backlog(LinkId link) const;
  double round_trip(LinkId link) const;
  /// Dotted, without the port.
  std::string address(LinkId link) const;

  /// Whether any link is open or still closing.
  bool has_links() const;
  /// In UDP payloads.
  std::uint64_t bytes_sent() const;
  std::uint64_t bytes_received() const;

 private:
  struct Sockets;
  Transport(const Identity& identity, Role role, const Limits& limits);

  std::unique_ptr<Sockets> sockets_;
};

}  // namespace terrella
