#pragma once

#include <openssl/err.h>

#include <memory>
#include <string>
#include <terrella/core/error.hpp>

namespace terrella {

/// For calls that fail only if memory has run out or OpenSSL is broken.
inline void require_openssl(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  throw Error(std::string("OpenSSL failed: ") + (reason != nullptr ? reason : "no reason given"));
}

template <typename T, typename Free>
std::shared_ptr<T> own_openssl(T* object, Free* free) {
  require_openssl(object != nullptr);
  return {object, free};
}

}  // namespace terrella
