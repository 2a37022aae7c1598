#include "net/transport/cipher.hpp"

#include <openssl/evp.h>

#include "net/transport/openssl.hpp"

namespace terrella {
namespace {

constexpr std::size_t counter_size = 8;
constexpr std::size_t tag_size = Cipher::overhead - counter_size;

std::shared_ptr<EVP_CIPHER_CTX> keyed_cipher(const Cipher::Key& key, bool seals) {
  auto context = own_openssl(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  require_openssl(EVP_CipherInit_ex(context.get(), EVP_chacha20_poly1305(), nullptr, key.data(), nullptr, int{seals}) ==
                  1);
  return context;
}

// False if a tag that was set does not match.
bool run_cipher(EVP_CIPHER_CTX* context, Channel channel, std::uint64_t counter, std::span<const std::uint8_t> from,
                std::uint8_t* to, std::uint8_t* expected_tag) {
  std::array<std::uint8_t, 12> nonce = {std::uint8_t(channel)};
  std::memcpy(&nonce[4], &counter, counter_size);
  require_openssl(EVP_CipherInit_ex(context, nullptr, nullptr, nullptr, nonce.data(), -1) == 1);
  if (expected_tag != nullptr)
    require_openssl(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tag_size, expected_tag) == 1);
  int written = 0;
  require_openssl(from.empty() || EVP_CipherUpdate(context, to, &written, from.data(), int(from.size())) == 1);
  std::array<std::uint8_t, EVP_MAX_BLOCK_LENGTH> nothing{};
  return EVP_CipherFinal_ex(context, nothing.data(), &written) == 1;
}

}  // namespace

Cipher::Cipher(const Key& sending, const Key& receiving)
    : sealer_(keyed_cipher(sending, true)), opener_(keyed_cipher(receiving, false)) {}

Bytes Cipher::seal(Channel channel, std::span<const std::uint8_t> message) {
  const std::uint64_t counter = ++sent_[std::size_t(channel)];
  Bytes sealed(message.size() + overhead);
  std::memcpy(sealed.data(), &counter, counter_size);
  require_openssl(run_cipher(sealer_.get(), channel, counter, message, &sealed[counter_size], nullptr));
  require_openssl(
      EVP_CIPHER_CTX_ctrl(sealer_.get(), EVP_CTRL_AEAD_GET_TAG, tag_size, &sealed[sealed.size() - tag_size]) == 1);
  return sealed;
}

Cipher::Verdict Cipher::open(Channel channel, std::span<const std::uint8_t> sealed, Bytes& message) {
  if (sealed.size() < overhead) return Verdict::forged;
  std::uint64_t counter = 0;
  std::memcpy(&counter, sealed.data(), counter_size);
  std::array<std::uint8_t, tag_size> tag{};
  std::memcpy(tag.data(), &sealed[sealed.size() - tag_size], tag_size);
  message.resize(sealed.size() - overhead);
  if (!run_cipher(opener_.get(), channel, counter, sealed.subspan(counter_size, message.size()), message.data(),
                  tag.data())) {
    ERR_clear_error();
    return Verdict::forged;
  }

  std::uint64_t& newest = newest_[std::size_t(channel)];
  if (channel != Channel::states) {
    if (counter != newest + 1) return Verdict::replayed;
    newest = counter;
    return Verdict::fresh;
  }
  if (counter > newest) {
    seen_ = counter - newest < window ? seen_ << (counter - newest) : 0;
    newest = counter;
  }
  if (newest - counter >= window) return Verdict::late;
  const std::uint64_t bit = std::uint64_t{1} << (newest - counter);
  return (std::exchange(seen_, seen_ | bit) & bit) != 0 ? Verdict::replayed : Verdict::fresh;
}

}  // namespace terrella
