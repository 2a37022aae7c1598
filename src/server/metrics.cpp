#include "server/metrics.hpp"

#include <civetweb.h>
#include <fmt/format.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <mutex>
#include <terrella/core/error.hpp>

#include "base/stopwatch.hpp"

namespace terrella {
namespace {

int answer_request(mg_connection* connection, int status, const std::string& text) {
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: %zu\r\n"
            "Connection: close\r\n\r\n",
            status, mg_get_response_code_text(connection, status), text.size());
  mg_write(connection, text.data(), text.size());
  return status;
}

}  // namespace

struct Metrics::Parts {
  int answer(mg_connection* connection) {
    constexpr double longest_tick = 5;
    const std::string_view path = mg_get_request_info(connection)->local_uri;
    std::unique_lock lock(mutex);
    Sample now = latest;
    if (since_tick.seconds() > longest_tick) now.trouble = "its ticks have stopped";
    lock.unlock();
    if (path == "/metrics") return answer_request(connection, 200, text_of(now));
    if (path != "/health") return answer_request(connection, 404, "there are /metrics and /health\n");
    return answer_request(connection, now.trouble != nullptr ? 503 : 200,
                          std::string(now.trouble != nullptr ? now.trouble : "ok") + "\n");
  }

  std::string text_of(const Sample& now) const {
    prometheus::Registry figures;
    const auto gauge = [&figures](const char* name, const char* help, std::size_t value) {
      prometheus::BuildGauge().Name(name).Help(help).Register(figures).Add({}).Set(double(value));
    };
    const auto count = [&figures](const char* name, const char* help, std::uint64_t value,
                                  const prometheus::Labels& labels = {}) {
      prometheus::BuildCounter().Name(name).Help(help).Register(figures).Add(labels).Increment(double(value));
    };
    gauge("terrella_healthy", "1 while /health says ok.", now.trouble == nullptr ? 1 : 0);
    gauge("terrella_players", "Those who are playing on this server.", now.players);
    gauge("terrella_fleet_servers", "The servers that share its world, itself included.", now.servers);
    gauge("terrella_leases", "The regions that it holds in a fleet.", now.leases);
    count("terrella_edits_total", "Changes to the terrain.", now.edits);
    count("terrella_sent_bytes_total", "UDP payloads.", now.bytes_sent);
    count("terrella_received_bytes_total", "UDP payloads.", now.bytes_received);
    count("terrella_saves_total", "Transactions that were committed.", now.saves);
    count("terrella_failed_saves_total", "Attempts to save that failed.", now.failed_saves);
    for (const auto& [direction, value] : {std::pair("in", now.handed_in), std::pair("out", now.handed_out)})
      count("terrella_handovers_total", "Players handed between servers.", value, {{"direction", direction}});
    const prometheus::TextSerializer serializer;
    return serializer.Serialize(timings.Collect()) + serializer.Serialize(figures.Collect());
  }

  prometheus::Registry timings;
  prometheus::Histogram& ticks =
      prometheus::BuildHistogram()
          .Name("terrella_tick_seconds")
          .Help("The work of each tick, which has a sixtieth of a second.")
          .Register(timings)
          .Add({}, prometheus::Histogram::BucketBoundaries{0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.033, 0.1, 1});
  std::mutex mutex;
  Sample latest = {.trouble = "it is starting"};
  Stopwatch since_tick;
  std::unique_ptr<mg_context, decltype(&mg_stop)> web{nullptr, mg_stop};  // Last, so that its threads end first.
};

Metrics::Metrics(const Endpoint& endpoint) : parts_(std::make_unique<Parts>()) {
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    return static_cast<Parts*>(mg_get_request_info(connection)->user_data)->answer(connection);
  };
  const std::string address = endpoint.text();
  std::array<const char*, 7> options = {"listening_ports",    address.c_str(), "num_threads", "2",
                                        "request_timeout_ms", "2000"};
  parts_->web.reset(mg_start(&callbacks, parts_.get(), options.data()));
  if (!parts_->web)
    throw Error(fmt::format("cannot serve metrics on {}; check that the address is this machine's, and the port free",
                            address));
}

Metrics::~Metrics() = default;

std::uint16_t Metrics::port() const {
  mg_server_port first{};
  mg_get_server_ports(parts_->web.get(), 1, &first);
  return std::uint16_t(first.port);
}

void Metrics::record(const Sample& sample) {
  parts_->ticks.Observe(sample.tick_seconds);
  const std::scoped_lock lock(parts_->mutex);
  parts_->latest = sample;
  parts_->since_tick = {};
}

}  // namespace terrella
