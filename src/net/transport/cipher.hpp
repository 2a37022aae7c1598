#pragma once

#include <array>
#include <memory>
#include <terrella/core/wire.hpp>

struct evp_cipher_ctx_st;

namespace terrella {

enum class Channel : std::uint8_t {
  events,  ///< Reliable and ordered.
  bulk,    ///< The same, for downloads, which would hold events up.
  states,  ///< Unreliable and unordered.
};
inline constexpr std::size_t channel_count = 3;

/// Seals one connection's messages with ChaCha20-Poly1305. A sealed message is a counter of 8 bytes, the ciphertext
/// and a tag of 16. The nonce is the channel and the counter, so a message opens only on its own channel, and once.
class Cipher {
 public:
  using Key = std::array<std::uint8_t, 32>;
  static constexpr std::size_t overhead = 24;
  /// On the unreliable channel, a message may be overtaken by this many others.
  static constexpr std::uint64_t window = 64;

  enum class Verdict : std::uint8_t { fresh, late, replayed, forged };

  Cipher(const Key& sending, const Key& receiving);

  Bytes seal(Channel channel, std::span<const std::uint8_t> message);
  /// The message is of use only if it is fresh. One that is not changes nothing here.
  Verdict open(Channel channel, std::span<const std::uint8_t> sealed, Bytes& message);

 private:
  std::shared_ptr<evp_cipher_ctx_st> sealer_;
  std::shared_ptr<evp_cipher_ctx_st> opener_;
  std::array<std::uint64_t, channel_count> sent_{};
  std::array<std::uint64_t, channel_count> newest_{};
  std::uint64_t seen_ = 0;  ///< Bit i is for the unreliable message i before the newest.
};

}  // namespace terrella
