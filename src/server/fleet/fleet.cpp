#include "server/fleet/fleet.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

// In seconds.
constexpr double round_interval = 0.1;
constexpr double status_interval = 0.4;
constexpr double mail_interval = 0.1;

// What the game did as it started is saved while this server may still change any land.
SimulationState& saved(SimulationState& state) {
  state.world_state().autosave().save();
  return state;
}

}  // namespace

Fleet::Fleet(const ServerParts& server, ServedStore& store, Lobby& lobby, RollbackQueue& rollbacks, std::string address)
    : server_(server),
      world_(server.state.world_state()),
      authority_(server.state.authority()),
      store_(store),
      lobby_(lobby),
      rollbacks_(rollbacks),
      address_(std::move(address)),
      territory_(saved(server.state)),
      travellers_(server, lobby, peers_, territory_, address_, store.number()),
      status_{.capacity = server.options.max_players, .sun_longitude = server.state.sun_longitude},
      link_(store) {
  store_.open_doors(address_);
  since_renewal_ = {};
  lobby_.seats_at_once = false;
  if (!store_.is_shared()) return;
  world_.materials().freeze();
  authority_.tell_elsewhere = [this](const Chat& line) { post(line); };
  rollbacks_.tell_elsewhere = [this](const RollbackLetter& letter) { post(letter); };
}

Fleet::~Fleet() {
  authority_.tell_elsewhere = {};
  rollbacks_.tell_elsewhere = {};
}

void Fleet::post(const Letter& letter) {
  if (!authority_.pause_reason.empty()) return;
  world_.records().merge([bytes = encode_variant(letter)](StoreMerger& to) { to.post(bytes); });
  has_mail_ = true;
}

bool Fleet::has_drained() const {
  return (travellers_.empty() && territory_.size() == 0 && !territory_.is_releasing()) ||
         !authority_.pause_reason.empty() || peers_.addresses().empty();
}

void Fleet::advance() {
  watch_sun();
  // All the news that came before an answer is taken before its leases are.
  const std::optional<FleetLink::Answer> answer = link_.take();
  take_news();
  if (answer) hear(*answer);
  watch_lease();

  const bool is_due =
      link_.is_idle() && (since_asking_.seconds() >= round_interval || lobby_revision_ != lobby_.revision() ||
                          travellers_.is_in_a_hurry() || territory_.is_releasing() || is_draining);
  const std::uint64_t arrivals = travellers_.handed_in;
  if ((answer && answer->problem.empty() && !answer->found.seats.empty()) || is_due) decide();
  if (link_.is_idle() && (is_due || travellers_.is_in_a_hurry() || arrivals != travellers_.handed_in)) ask();
  if (has_mail_ && since_mail_.seconds() >= mail_interval) {
    std::tie(has_mail_, since_mail_) = std::pair(false, Stopwatch());
    world_.autosave().save_soon();
  }
  if (server_.state.ticks() % ticks_per_second == 0) report_to_guests();
}

void Fleet::hear(const FleetLink::Answer& answer) {
  problem_ = answer.problem;
  if (!problem_.empty()) return;
  const FleetFindings& found = answer.found;
  if (found.is_expelled) leave();
  if (found.members) {
    since_renewal_ = answer.since_asked;
    peers_.update(*found.members, store_.number());
    follow_peers();
  }
  travellers_.hear(found);
  if (!territory_.take_leases(found.leases, claims_)) leave();
}

void Fleet::leave() {
  world_.autosave().abandon();
  lobby_.elsewhere = peers_.addresses();
  if (store_.is_shared()) lobby_.elsewhere.push_back(address_);
  authority_.pause_reason = "This server has lost its place";
  lobby_.close();
  throw Expelled(store_.is_shared()
                     ? "this server was silent for longer than its lease, so the fleet has gone on without it"
                     : "another program has taken the world while this server could not reach it");
}

void Fleet::watch_lease() {
  const bool must_pause = since_renewal_.seconds() > patience;
  if (must_pause == !authority_.pause_reason.empty()) return;
  authority_.pause_reason = must_pause ? "The server cannot reach its database, so nothing can be changed for now" : "";
  authority_.tell_those_here({"", must_pause ? authority_.pause_reason : "The database is back, and nothing was lost"});
  server_.log.write(must_pause ? "changes are paused: " + (problem_.empty() ? "the database does not answer" : problem_)
                               : "the database is back, and changes go on");
}

void Fleet::decide() {
  lobby_revision_ = lobby_.revision();
  if (!authority_.pause_reason.empty()) return;
  claims_ = travellers_.decide(is_draining);
  for (const ChunkKey& region : is_draining ? std::set<ChunkKey>() : rollbacks_.errands()) {
    // Any player outweighs an errand, and their server will be asked to run it.
    const auto [first, last] = travellers_.rivals().equal_range(region);
    if (std::none_of(first, last, [](const auto& rival) { return rival.second.weight >= 0; }))
      claims_.try_emplace(region, -1);
  }
  const std::vector<ChunkKey> unwanted = territory_.unwanted(claims_, [this](const ChunkKey& region) {
    return is_draining || travellers_.rivals().contains(region) || travellers_.has_abandoned(region);
  });
  if (unwanted.empty() && !travellers_.needs_save()) return;
  const std::uint64_t batch = world_.autosave().save_soon();
  travellers_.note_saving(batch);
  territory_.give_up(unwanted, batch);
}

void Fleet::ask() {
  FleetWishes wishes = {.is_urgent = status_bytes_.empty() || status_.is_draining != is_draining, .claims = claims_};
  if (wishes.is_urgent || since_status_.seconds() >= status_interval) {
    status_.is_draining = is_draining;
    status_.age = server_.state.age();
    if (store_.is_shared()) status_.people = travellers_.people();
    std::tie(status_bytes_, since_status_) = std::pair(to_bytes(status_), Stopwatch());
  }
  wishes.status = status_bytes_;
  const std::uint64_t saved_batch = world_.autosave().status().saved_batch;
  wishes.kept = territory_.kept(saved_batch);
  travellers_.add_wishes(wishes, saved_batch);
  since_asking_ = {};
  link_.ask(std::move(wishes));
}

// Those who wait are told each time, so that they know that the server is alive.
void Fleet::report_to_guests() {
  FleetReport report;
  if (store_.is_shared()) {
    report.servers = lobby_.elsewhere;
    std::ranges::sort(report.servers);
    report.servers.push_back(address_);
  }
  for (const auto& [person, server] : peers_.people()) {
    if (report.players++ < FleetReport::most_names) report.names.push_back(person->name);
  }
  lobby_.tell_of_fleet(std::move(report));
}

}  // namespace terrella
