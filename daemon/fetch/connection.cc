#include "daemon/fetch/connection.h"

#include <filesystem>
#include <future>
#include <optional>
#include <thread>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

#include "core/base/error.h"
#include "core/platform/environment.h"
#include "core/platform/network.h"

namespace emberline {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::milliseconds kTickEvery{100};

/// Looks up a host. The system's look-up cannot be interrupted, so it runs on a detached thread
/// that is abandoned if `tick` throws.
std::vector<tcp::endpoint> resolve(const std::string& host, int port,
                                   const Connection::Tick& tick) {
  platform::prepare_name_lookup();
  std::packaged_task<std::vector<tcp::endpoint>()> look_up([host, port] {
    asio::io_context io;
    error_code error;
    const auto found = tcp::resolver(io).resolve(host, std::to_string(port),
                                                 tcp::resolver::numeric_service, error);
    if (error) throw bad_input("cannot find the host " + host + ": " + error.message());
    return std::vector<tcp::endpoint>(found.begin(), found.end());
  });
  auto endpoints = look_up.get_future();
  std::thread(std::move(look_up)).detach();
  while (endpoints.wait_for(kTickEvery) != std::future_status::ready) tick();
  return endpoints.get();
}

/// Loads the trusted certificates. OpenSSL's default paths are those of the system that built it,
/// so the usual bundles of other systems are tried too, unless the user has named a location.
void trust_system_certificates(asio::ssl::context& context) {
  context.set_default_verify_paths();
  if (!platform::variable("SSL_CERT_FILE").empty() || !platform::variable("SSL_CERT_DIR").empty())
    return;
  for (const std::filesystem::path& bundle : platform::certificate_bundles()) {
    if (SSL_CTX_load_verify_locations(context.native_handle(), bundle.string().c_str(), nullptr) ==
        1)
      return;
  }
}

}  // namespace

struct Connection::State {
  struct Outcome {
    error_code error;
    std::size_t bytes = 0;
  };

  /// Runs the asynchronous operation that `start(handler)` begins, until it completes. If `tick`
  /// throws, the pending handler refers to a dead local, so `io` must never run again.
  template <class Start>
  Outcome wait(Start start) {
    tick();
    std::optional<Outcome> outcome;
    start([&](const error_code& error, const auto&... result) {
      outcome = {error};
      // Reads and writes pass a byte count, connecting passes an endpoint, and a handshake nothing.
      if constexpr ((std::is_same_v<decltype(result), const std::size_t&> || ...)) {
        outcome->bytes = (result, ...);
      }
    });
    io.restart();
    for (io.run_for(kTickEvery); !outcome; io.run_for(kTickEvery)) tick();
    return *outcome;
  }

  /// Like `wait`, but `start` also receives the TLS stream or, without TLS, the socket.
  template <class Start>
  Outcome wait_on_stream(Start start) {
    return wait([&](auto done) { tls ? start(*tls, done) : start(socket, done); });
  }

  Tick tick;
  asio::io_context io;
  tcp::socket socket{io};
  std::optional<asio::ssl::context> context;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;
};

Connection::Connection(const std::string& host, int port, Tick tick)
    : state_(std::make_unique<State>()) {
  state_->tick = std::move(tick);
  const std::vector<tcp::endpoint> endpoints = resolve(host, port, state_->tick);
  const error_code error =
      state_->wait([&](auto done) { asio::async_connect(state_->socket, endpoints, done); }).error;
  if (error) {
    throw bad_input("cannot connect to " + host + " on port " + std::to_string(port) + ": " +
                    error.message());
  }
}

Connection::~Connection() = default;

void Connection::start_tls(const std::string& host, bool check_certificate) {
  asio::ssl::context& context = state_->context.emplace(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  if (check_certificate) trust_system_certificates(context);
  context.set_verify_mode(check_certificate ? asio::ssl::verify_peer : asio::ssl::verify_none);

  SSL* const ssl = state_->tls.emplace(state_->socket, context).native_handle();
  // The first call succeeds only for an IP address. A host name is also sent to the server (SNI).
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1) {
    if (SSL_set1_host(ssl, host.c_str()) != 1 || SSL_set_tlsext_host_name(ssl, host.c_str()) != 1) {
      throw bad_input("the host's name cannot be used with TLS");
    }
  }
  const error_code error = state_
                               ->wait([&](auto done) {
                                 state_->tls->async_handshake(asio::ssl::stream_base::client, done);
                               })
                               .error;
  if (!error) return;
  if (const long verdict = SSL_get_verify_result(ssl); check_certificate && verdict != X509_V_OK) {
    throw bad_input(std::string("the server's certificate is not trusted: ") +
                    X509_verify_cert_error_string(verdict) +
                    ". Name a file that trusts it in SSL_CERT_FILE, or use https+insecure://");
  }
  throw bad_input("the TLS handshake failed: " + error.message() +
                  ". Is it a plain http:// server?");
}

void Connection::write(std::string_view bytes) {
  const error_code error = state_
                               ->wait_on_stream([&](auto& stream, auto done) {
                                 asio::async_write(stream, asio::buffer(bytes), done);
                               })
                               .error;
  if (error) throw bad_input("cannot send the request: " + error.message());
}

std::size_t Connection::read(std::span<char> into) {
  const auto [error, bytes] = state_->wait_on_stream([&](auto& stream, auto done) {
    stream.async_read_some(asio::buffer(into.data(), into.size()), done);
  });
  // Many servers close the socket without TLS's closing message, so that counts as a normal end.
  // HTTP's own framing detects a reply that was cut short.
  if (error && error != asio::error::eof && error != asio::ssl::error::stream_truncated) {
    throw bad_input("the connection broke: " + error.message());
  }
  return bytes;
}

}  // namespace emberline
