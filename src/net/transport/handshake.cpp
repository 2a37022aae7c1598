#include "net/transport/handshake.hpp"

#include <openssl/ssl.h>

#include "net/transport/openssl.hpp"

namespace terrella {
namespace {

// OpenSSL 3.0 cannot send a bare key, so this wraps one. Nothing else in it is ever looked at.
std::shared_ptr<X509> self_signed(EVP_PKEY* key) {
  auto certificate = own_openssl(X509_new(), X509_free);
  require_openssl(ASN1_TIME_set(X509_getm_notBefore(certificate.get()), 0) != nullptr &&
                  ASN1_TIME_set_string(X509_getm_notAfter(certificate.get()), "99991231235959Z") == 1 &&
                  X509_set_pubkey(certificate.get(), key) == 1 && X509_sign(certificate.get(), key, nullptr) > 0);
  return certificate;
}

}  // namespace

TlsContext::TlsContext(const Identity& identity, Role role)
    : context_(own_openssl(SSL_CTX_new(TLS_method()), SSL_CTX_free)), role_(role) {
  SSL_CTX* context = context_.get();
  require_openssl(SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
                  SSL_CTX_set1_sigalgs_list(context, "ed25519") == 1 && SSL_CTX_set_num_tickets(context, 0) == 1 &&
                  SSL_CTX_use_certificate(context, self_signed(identity.key()).get()) == 1 &&
                  SSL_CTX_use_PrivateKey(context, identity.key()) == 1);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_max_cert_list(context, Handshake::most_bytes);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // This replaces the check of the chain alone. TLS still checks that the peer holds the certificate's key.
  SSL_CTX_set_cert_verify_callback(context, [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
}

Handshake::Handshake(const TlsContext& context) : tls_(own_openssl(SSL_new(context.context_.get()), SSL_free)) {
  SSL_set_bio(tls_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  require_openssl(SSL_get_rbio(tls_.get()) != nullptr && SSL_get_wbio(tls_.get()) != nullptr);
  context.role_ == Role::server ? SSL_set_accept_state(tls_.get()) : SSL_set_connect_state(tls_.get());
}

Handshake::Progress Handshake::advance(std::span<const std::uint8_t> received, Bytes& to_send) {
  received_ += received.size();
  if (received_ > most_bytes) return Progress::failed;
  SSL* tls = tls_.get();
  require_openssl(received.empty() || BIO_write(SSL_get_rbio(tls), received.data(), int(received.size())) > 0);
  const int result = SSL_do_handshake(tls);
  const bool waits = result != 1 && SSL_get_error(tls, result) == SSL_ERROR_WANT_READ;
  ERR_clear_error();
  if (const std::size_t size = BIO_ctrl_pending(SSL_get_wbio(tls)); size > 0) {
    to_send.resize(to_send.size() + size);
    BIO_read(SSL_get_wbio(tls), &to_send[to_send.size() - size], int(size));
  }
  return waits ? Progress::going : result == 1 && !peer_fingerprint().empty() ? Progress::done : Progress::failed;
}

std::string Handshake::peer_fingerprint() const {
  const X509* certificate = SSL_get0_peer_certificate(tls_.get());
  return certificate != nullptr ? fingerprint_of(X509_get0_pubkey(certificate)) : "";
}

Cipher Handshake::cipher() const {
  const auto key = [this](bool from_server) {
    const std::string_view label = from_server ? "EXPERIMENTAL terrella server" : "EXPERIMENTAL terrella client";
    Cipher::Key exported{};
    require_openssl(SSL_export_keying_material(tls_.get(), exported.data(), exported.size(), label.data(), label.size(),
                                               nullptr, 0, 0) == 1);
    return exported;
  };
  const bool is_server = SSL_is_server(tls_.get()) == 1;
  return {key(is_server), key(!is_server)};
}

}  // namespace terrella
