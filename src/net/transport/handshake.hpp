#pragma once

#include "net/transport/cipher.hpp"
#include "net/transport/identity.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace terrella {

enum class Role : std::uint8_t { client, server };

/// What all of one side's handshakes share.
class TlsContext {
 public:
  TlsContext(const Identity& identity, Role role);

 private:
  friend class Handshake;
  std::shared_ptr<ssl_ctx_st> context_;
  Role role_;
};

/// TLS 1.3 over any reliable stream, in which each side proves that it holds its key. No authority vouches for the
/// keys: the caller decides by their fingerprints. TLS carries no data afterwards, and only supplies a Cipher's keys.
class Handshake {
 public:
  /// A peer that sends more than this has failed.
  static constexpr std::size_t most_bytes = 16 << 10;

  enum class Progress : std::uint8_t { going, done, failed };

  explicit Handshake(const TlsContext& context);

  /// Takes the peer's next bytes, and appends any for it. A client starts by calling this with none.
  Progress advance(std::span<const std::uint8_t> received, Bytes& to_send);

  // Once it is done.
  std::string peer_fingerprint() const;
  Cipher cipher() const;

 private:
  std::shared_ptr<ssl_st> tls_;
  std::size_t received_ = 0;
};

}  // namespace terrella
