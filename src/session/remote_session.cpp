// A client's own ticks. remote_session_inbox.cpp acts on what the server sends.

#include "session/remote_session.hpp"

#include <fmt/format.h>

#include <terrella/engine/server.hpp>

#include "base/text.hpp"
#include "game/entities/aiming.hpp"
#include "game/mining.hpp"
#include "sim/attachments.hpp"

namespace terrella {
namespace {

// In seconds. The transport notices a server that is gone; this is for one that is there and says nothing.
constexpr double server_patience = 30;
constexpr double send_interval = 1.9 * tick_seconds;
// With more inputs than this waiting at the server, the client's clock slows until they are used.
constexpr std::uint32_t comfortable_queue = 12;

Identity identity_in(const Keyring& keyring, RemoteSession::Setup& setup) {
  std::string& name = setup.options.name;
  if (name.empty()) name = default_player_name();
  if (const auto fault = fault_in_name(name)) throw UsageError(*fault);
  require_range("the length of the password", double(setup.options.password.size()), 0, 500);
  require_range("the length of the invitation", double(setup.options.invitation.size()), 0, 100);
  return setup.identity ? *setup.identity : keyring.identity(name);
}

}  // namespace

RemoteSession::RemoteSession(const Game& game, Setup setup, JobPool& jobs)
    : rules_(Rules::of(game)),
      generators_(generators_of(game.planet)),
      setup_(std::move(setup)),
      jobs_(jobs),
      server_(Endpoint::parse("the server", setup_.options.server, default_port)),
      keyring_(setup_.options.folder),
      identity_(identity_in(keyring_, setup_)) {
  call_server();
}

void RemoteSession::call_server() {
  auto next = std::make_unique<Transport>(Transport::connect(
      server_, identity_,
      {.largest_message = largest_server_message, .messages_per_second = 50'000, .bytes_per_second = 32e6}));
  if (transport_) earlier_bytes_ += transport_->bytes_received();
  transport_ = std::move(next);
}

RemoteSession::~RemoteSession() { simulation_.reset(); }

std::string RemoteSession::progress() const {
  return download_ ? download_->progress() : (link_ == LinkId() ? "Connecting to " : "Joining ") + server_.text();
}

void RemoteSession::send(const ClientMessage& message, Channel channel) {
  constexpr std::size_t most_unsent = 16;
  const bool outlasts_server = std::holds_alternative<Say>(message) || std::holds_alternative<KeptTools>(message);
  const bool is_greeting = message.index() <= ClientMessage(Ready()).index();
  if (!relocation_ || is_greeting) {
    transport_->send(link_, channel, encode_from_client(message));
  } else if (outlasts_server && relocation_->unsent.size() < most_unsent) {
    relocation_->unsent.push_back(message);
  }
}

void RemoteSession::end(std::string_view problem) {
  if (problem_.empty()) problem_ = server_.text() + ": " + printable(problem);
  transport_->close(link_);
  transport_->flush();
}

void RemoteSession::say(const std::string& text) {
  if (status() == Status::playing) send(Say{std::string(clipped(text, longest_chat))});
}

void RemoteSession::skip_hours(int hours) {
  if (!state().avatar(player()).abilities().change_time) {
    notice_ = "Only operators can change the time";
    return;
  }
  const double hour = hour_at(registry().get<Pose>(player()).position, state().sun_longitude);
  say(fmt::format("/time {:.2f}", std::fmod(hour + hours, 24)));
}

entt::entity RemoteSession::predicted() {
  const entt::entity vehicle = state().avatar(player()).steered();
  return vehicle != entt::null ? vehicle : player();
}

Vec3 RemoteSession::shown_offset(entt::entity entity) { return entity == predicted() ? playing_->correction : Vec3(0); }

void RemoteSession::send_requests(Playing& playing) {
  for (;
       !relocation_ && !playing.requests.empty() && playing.requests_sent - playing.requests_done < most_requests_ahead;
       playing.requests.pop_front()) {
    send(playing.requests.front());
    ++playing.requests_sent;
  }
}

void RemoteSession::send_watch(Playing& playing) {
  Watch watch;
  for (const auto& [name, sphere] : state().kept_places) watch.places.push_back({sphere.centre, sphere.radius});
  if (watch != playing.watch) send(playing.watch = std::move(watch));
}

void RemoteSession::advance(double seconds, const std::function<void()>& before_tick) {
  transport_->poll(*this);
  if (!relocation_ && problem_.empty() &&
      since_heard_.seconds() > (playing_ && !fleet_.servers.empty() ? Relocation::silence : server_patience) &&
      !reconnect("the server has stopped answering"))
    end("the server has stopped answering");
  if (relocation_ && problem_.empty()) keep_looking(*relocation_);
  if (status() == Status::playing && !relocation_) play(*playing_, seconds, before_tick);
  transport_->flush();
}

void RemoteSession::play(Playing& playing, double seconds, const std::function<void()>& before_tick) {
  playing.entities.advance(seconds, state().avatar(player()).steered());
  send_requests(playing);
  playing.correction *= std::exp(-12 * seconds);
  state().stream();
  for (int due = clock_.advance(seconds * (playing.prediction.queued() > comfortable_queue ? 0.85 : 1)); due > 0;
       --due) {
    correct(playing);
    remember_pose(predicted());
    if (playing.prediction.is_too_far_ahead() || status() != Status::playing) break;
    if (before_tick) before_tick();
    tick(playing);
  }
  notice_stroke();
  tell_edits();
  if (playing.prediction.is_too_far_ahead()) notice_ = "Waiting for the server";

  unsent_seconds_ += seconds;
  if (unsent_seconds_ < send_interval) return;
  unsent_seconds_ = 0;
  for (Inputs& inputs : playing.prediction.unreceived()) {
    inputs.detail = detail_;
    send(std::move(inputs), Channel::states);
  }
  ask_about_chunks(playing);
  send_watch(playing);
  drop_old_pieces(playing);
}

void RemoteSession::correct(Playing& playing) {
  const std::optional<PoseUpdate> latest_poses = std::exchange(playing.latest_poses, std::nullopt);
  if (!latest_poses) return;
  const entt::entity moved = predicted();
  const Vec3 before = registry().get<Pose>(moved).position;
  if (!playing.prediction.reconcile(*latest_poses, state().avatar(player()), state().terrain()))
    end(describe(Parting::malformed));
  playing.correction =
      moved == predicted() ? playing.correction + before - registry().get<Pose>(moved).position : Vec3(0);
  if (glm::length(playing.correction) > 4 * std::max(1.0, simulation().world().cell_size())) playing.correction = {};
}

// An edit that the game would refuse is still sent, since the server may know better, but it is not shown.
Edit RemoteSession::predict_edit(Playing& playing, const BrushRequest& request) {
  const Rules& rules = state().rules();
  const entt::entity author = player();
  const Brush brush = rules.completed(request.brush);
  Edit edit = bite_of(state().terrain(), rules, brush, state().avatar(author).abilities()).edit;
  if (!rules.veto_effect.empty()) {
    const Tally tally = edit.tally();
    if (first_veto(rules.veto_effect, simulation(), author, brush, tally)) edit = {};
  }
  registry().get_or_emplace<StrokeSoFar>(author).add(edit, request.starts_stroke);
  see_edit(edit, true);
  playing.terrain.predict(edit);
  return edit;
}

void RemoteSession::tick(Playing& playing) {
  auto& input = registry().get<Input>(player());
  // It predicts from the input as that is sent, so that both sides step alike.
  InputFrame frame = InputFrame::of(std::exchange(input, still_held(input)));
  Avatar avatar = state().avatar(player());
  Edit edit;
  if (const std::optional<BrushRequest> request = avatar.step(frame.input())) {
    frame.command = {request->brush};
    frame.starts_stroke = request->starts_stroke;
    edit = predict_edit(playing, *request);
  }
  if (const std::optional<AimHit> target = frame.input().interact ? use_target(state(), player()) : std::nullopt)
    frame.target = target->entity;
  place_attachments(registry());
  playing.prediction.record(std::move(frame), avatar.motion(), std::move(edit));
  state().pass_time();
}

void RemoteSession::ask_about_chunks(Playing& playing) {
  if (playing.terrain.counts().queries != playing.queries_sent) return;
  ChunkQuery query = {true, playing.terrain.take_wrong()};
  if (query.keys.empty() && playing.to_compare) {
    std::vector<WireKey>& rest = *playing.to_compare;
    query.resend = false;
    for (; !rest.empty() && query.keys.size() < most_keys; rest.pop_back()) query.keys.push_back(rest.back());
  }
  if (query.keys.empty()) return;
  ++playing.queries_sent;
  send(query);
}

std::optional<TerrainComparison> RemoteSession::compare_terrain() {
  if (relocation_) return std::nullopt;
  Playing& playing = *playing_;
  const TerrainReplica::Counts& counts = playing.terrain.counts();
  if (playing.to_compare) {
    if (!playing.to_compare->empty() || counts.queries != playing.queries_sent) return std::nullopt;
    playing.to_compare.reset();
    return TerrainComparison{counts.compared - playing.compared_before, counts.mismatched};
  }
  if (!playing.terrain.is_settled()) return std::nullopt;
  // Those around the player are asked about too, in case the client has never heard that they were edited.
  Terrain& terrain = state().terrain();
  std::vector<ChunkKey> keys =
      terrain.lattice().chunks_within({registry().get<Pose>(player()).position, 24 * terrain.lattice().cell_size()});
  std::ranges::copy(terrain.edits().edited_chunks(), std::back_inserter(keys));
  std::ranges::sort(keys);
  std::vector<WireKey>& unique = playing.to_compare.emplace();
  for (const ChunkKey& key : keys) {
    if (unique.empty() || unique.back().key != key) unique.push_back({key});
  }
  playing.compared_before = counts.compared;
  return std::nullopt;
}

}  // namespace terrella
