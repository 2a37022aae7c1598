#include "net/transport/identity.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <cstring>
#include <vector>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "net/transport/openssl.hpp"

namespace terrella {
namespace {

constexpr std::size_t fingerprint_length = 32;

// The file appears whole, and if two programs make it at once, both end up with the first one's.
void store_key(const Identity& identity, const std::filesystem::path& path) {
  make_folder(std::filesystem::absolute(path).parent_path());
  if (const int failure = create_secret_file(path, identity.text()); failure != 0)
    throw Error(fmt::format("{}: cannot store a new key: {}", path.string(), std::strerror(failure)));
}

}  // namespace

Identity Identity::generate() {
  return Identity(own_openssl(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free));
}

Identity Identity::load_or_create(const std::filesystem::path& path) {
  if (std::error_code failure; !std::filesystem::exists(path, failure)) store_key(generate(), path);
  return of(plain_line(decode_text(read_file(path, 1 << 16))), path.string());
}

std::string Identity::text() const {
  const auto memory = own_openssl(BIO_new(BIO_s_secmem()), BIO_free);
  require_openssl(PEM_write_bio_PrivateKey(memory.get(), key(), nullptr, nullptr, 0, nullptr, nullptr) == 1);
  char* pem = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &pem);
  return {pem, std::size_t(size)};
}

Identity Identity::of(const std::string& text, const std::string& name) {
  const auto memory = own_openssl(BIO_new_mem_buf(text.data(), int(text.size())), BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  std::shared_ptr<EVP_PKEY> key(PEM_read_bio_PrivateKey(memory.get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  ERR_clear_error();
  if (fingerprint_of(key.get()).empty()) {
    throw Error(fmt::format("{}: is not an Ed25519 private key; restore it, or remove it to get a new identity", name));
  }
  return Identity(std::move(key));
}

std::string Identity::fingerprint() const { return fingerprint_of(key_.get()); }

std::string fingerprint_of(const EVP_PKEY* key) {
  if (key == nullptr || EVP_PKEY_get_base_id(key) != EVP_PKEY_ED25519) return {};
  std::array<unsigned char, 32> raw{};
  std::size_t size = raw.size();
  require_openssl(EVP_PKEY_get_raw_public_key(key, raw.data(), &size) == 1);
  return sha256(raw).substr(0, fingerprint_length);
}

bool is_fingerprint(std::string_view text) {
  return text.size() == fingerprint_length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool secrets_match(std::string_view first, std::string_view second) {
  const auto digest = [](std::string_view text) { return sha256(std::vector<std::uint8_t>(text.begin(), text.end())); };
  return CRYPTO_memcmp(digest(first).data(), digest(second).data(), std::size_t{2} * SHA256_DIGEST_LENGTH) == 0;
}

std::string random_hex(std::size_t digits) {
  std::array<std::uint8_t, 32> bytes{};
  require_openssl(RAND_bytes(bytes.data(), bytes.size()) == 1);
  return sha256(bytes).substr(0, digits);
}

std::string sha256(std::span<const std::uint8_t> bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  require_openssl(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) == 1);
  return absl::BytesToHexString(std::string(digest.begin(), digest.end()));
}

}  // namespace terrella
