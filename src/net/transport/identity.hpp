#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

struct evp_pkey_st;

namespace terrella {

/// An Ed25519 key pair: who a server or a player is.
class Identity {
 public:
  static Identity generate();
  /// Makes the file, with mode 0600, if it is missing. Throws an Error that names one that holds no such key.
  static Identity load_or_create(const std::filesystem::path& path);

  /// The private key as PEM, and back. `name` is for the Error.
  std::string text() const;
  static Identity of(const std::string& text, const std::string& name);

  evp_pkey_st* key() const { return key_.get(); }
  std::string fingerprint() const;

 private:
  explicit Identity(std::shared_ptr<evp_pkey_st> key) : key_(std::move(key)) {}

  std::shared_ptr<evp_pkey_st> key_;
};

/// The first 128 bits of the SHA-256 of a public key, in lower-case hex. Empty for a key of another kind.
std::string fingerprint_of(const evp_pkey_st* key);
bool is_fingerprint(std::string_view text);

/// Takes a time that does not depend on where they differ.
bool secrets_match(std::string_view first, std::string_view second);

/// Up to 64 digits that no one can guess.
std::string random_hex(std::size_t digits);

/// In lower-case hex.
std::string sha256(std::span<const std::uint8_t> bytes);

}  // namespace terrella
