#include "net/interest/terrain_feed.hpp"

#include <algorithm>

#include "store/records.hpp"

namespace terrella {
namespace {

// In cells: how far the eye moves before the cut is redone, and how much further out than it is drawn detail is sent.
constexpr double eye_slack = 6;
constexpr double detail_margin = 12;
// A node is closed only when it is this much further than where it was opened.
constexpr double closing_leniency = 1.3;
// Each may mean reading and compressing a chunk.
constexpr int nodes_per_update = 24;
// How long a node that a remote store has yet to fetch is left.
constexpr double fetching_seconds = 0.2;

}  // namespace

TerrainFeed::TerrainFeed(TerrainSource& source, double bytes_per_second)
    : source_(source),
      number_(source.add(*this)),
      lattice_(source.terrain().lattice()),
      budget_(bytes_per_second, std::min(bytes_per_second / 4, 500'000.0)) {
  for (const ChunkKey& root : source.terrain().edits().roots()) nodes_[root] = {};
}

TerrainFeed::~TerrainFeed() {
  for (auto& [key, node] : nodes_) set_muted(key, node, false);
  source_.remove(number_);
}

void TerrainFeed::set_muted(const ChunkKey& key, Node& node, bool muted) {
  if (std::exchange(node.is_muted, muted) != muted) source_.set_muted(number_, key, muted);
}

double TerrainFeed::distance_to(const ChunkKey& key) const {
  const Sphere bounds = lattice_.bounds(key);
  double distance = bounds.distance_to(eye_);
  for (const WireSphere& place : watched_) distance = std::min(distance, bounds.distance_to(place.centre));
  return distance;
}

bool TerrainFeed::wants_open(const ChunkKey& key, double leniency) const {
  if (key.level == 0) return false;
  const Sphere bounds = lattice_.bounds(key);
  return bounds.distance_to(eye_) < (detail_ + detail_margin) * lattice_.spacing(key.level) * leniency ||
         std::ranges::any_of(
             watched_, [&](const WireSphere& place) { return bounds.touches({place.centre, place.radius}); });
}

void TerrainFeed::watch(std::vector<WireSphere> places) {
  watched_ = std::move(places);
  replan();
}

// Nodes wait nearest first, so all that is nearer than the first has been sent.
void TerrainFeed::tell_what_is_known() {
  const double sent = waiting_.empty() ? HUGE_VAL : std::max(std::floor(waiting_.top().first), 0.0);
  absl::InlinedVector<WireSphere, 2> known(watched_.begin(), watched_.end());
  known.push_back({eye_, (detail_ + detail_margin) * lattice_.spacing(1)});
  for (WireSphere& place : known) place.radius = std::min(place.radius, sent);
  if (std::ranges::equal(known, known_)) return;
  known_.assign(known.begin(), known.end());
  update_.known = known_;
}

void TerrainFeed::look_from(const Vec3& eye, double detail) {
  // A chunk of level 1 must be open wherever a tool can reach.
  const double tool_cells = Toolbox::reach / std::min(lattice_.cell_size(), 1.0) + Toolbox::max_radius;
  detail = std::clamp(detail, tool_cells / 2, most_detail);
  if (detail <= detail_ && detail > 0.8 * detail_ && glm::distance(eye, eye_) < eye_slack * lattice_.cell_size())
    return;
  eye_ = eye;
  detail_ = detail;
  replan();
}

void TerrainFeed::replan() {
  waiting_ = {};
  std::vector<ChunkKey> unvisited = source_.terrain().edits().roots();
  while (!unvisited.empty()) {
    const ChunkKey key = unvisited.back();
    unvisited.pop_back();
    const auto found = nodes_.find(key);
    if (found == nodes_.end()) continue;
    Node& node = found->second;
    if (node.held == Held::open && wants_open(key, closing_leniency)) {
      for (int octant = 0; octant < 8; ++octant) unvisited.push_back(key.child(octant));
      continue;
    }
    if (node.held == Held::open) {
      node = {};
      forget_below(key);
    }
    if (node.held == Held::stale || wants_open(key)) waiting_.emplace(distance_to(key), key);
  }
}

void TerrainFeed::forget_below(const ChunkKey& key) {
  for (int octant = 0; octant < 8; ++octant) {
    auto child = nodes_.extract(key.child(octant));
    if (!child) continue;
    set_muted(child.key(), child.mapped(), false);
    if (child.mapped().held == Held::open) forget_below(child.key());
  }
}

// In seconds. Every client follows every far site, so with many of both that would be most of a server's work.
double TerrainFeed::interval_for(const ChunkKey& key) const {
  return std::clamp(double(source_.listeners()) * (key.level - 1) / 250, 1.0, 15.0);
}

void TerrainFeed::mark_stale(const ChunkKey& key, Node& node) {
  set_muted(key, node, true);
  if (std::exchange(node.held, Held::stale) == Held::stale) return;
  if (key.level > 0) {
    resting_.emplace(now_ + interval_for(key), key);
  } else {
    waiting_.emplace(distance_to(key), key);
  }
}

void TerrainFeed::open(const ChunkKey& key) {
  const EditRecord* record = source_.terrain().edits().find(key);
  const unsigned children = record != nullptr ? record->children : 0;
  set_muted(key, nodes_[key], false);
  nodes_[key] = {Held::open};
  for (int octant = 0; octant < 8; ++octant) {
    if (!has_octant(children, octant)) continue;
    nodes_[key.child(octant)] = {};
    waiting_.emplace(distance_to(key.child(octant)), key.child(octant));
  }
}

void TerrainFeed::send_whole(const ChunkKey& key) {
  const TerrainSource::Whole& whole = source_.whole(key);
  Node& node = nodes_[key];
  set_muted(key, node, false);
  node.held = Held::current;
  // An unchanged node is not sent again, except at level 0, where the client has applied edits to its copy.
  if (std::exchange(node.digest, whole.digest) == whole.digest && key.level > 0) return;
  node.sent_at = now_;
  add(whole.change);
}

void TerrainFeed::add(ChunkChange change) {
  if (change.brush && std::exchange(last_brush_, change.brush) == change.brush) change.brush.reset();
  budget_.charge(now_, double(20 + change.data.size() + (change.brush ? 43 : 0)));
  update_.changes.push_back(std::move(change));
}

// For a chunk that has just been edited: gives its node, or else marks the coarser one that stands for it.
TerrainFeed::Node* TerrainFeed::reach_down(const ChunkKey& key, bool insist) {
  int level = 0;
  auto found = nodes_.find(key);
  while (found == nodes_.end() && ++level <= lattice_.root_level()) found = nodes_.find(key.ancestor(level));
  if (found != nodes_.end() && found->second.held != Held::open) {
    if (level == 0) return &found->second;
    if (!insist) {
      mark_stale(found->first, found->second);
      return nullptr;
    }
    for (; level > 0; --level) open(key.ancestor(level));
    return &nodes_[key];
  }
  // Nothing had been edited in this branch, which is just what the client believes.
  while (--level > 0) {
    const ChunkKey above = key.ancestor(level);
    if (!insist && !wants_open(above)) {
      nodes_[above] = {};
      waiting_.emplace(distance_to(above), above);
      return nullptr;
    }
    nodes_[above] = {Held::open};
  }
  return &(nodes_[key] = {Held::current});
}

void TerrainFeed::edited(const ChunkKey& key, const std::function<const ChunkChange&()>& change, bool own) {
  Node* node = reach_down(key, own);
  if (node == nullptr) return;
  if (node->held == Held::stale && own) {
    send_whole(key);
  } else if (node->held != Held::stale && (own || (!behind_ && budget_.available(now_) > 0))) {
    add(change());
  } else {
    mark_stale(key, *node);
  }
}

void TerrainFeed::changed(const ChunkKey& key) {
  ChunkKey unknown = key;
  auto found = nodes_.find(key);
  while (found == nodes_.end() && unknown.level < lattice_.root_level()) {
    found = nodes_.find(unknown.parent());
    if (found == nodes_.end()) unknown = unknown.parent();
  }
  if (found != nodes_.end() && found->second.held != Held::open) {
    mark_stale(found->first, found->second);
  } else if (found == nodes_.end() || found->first != key) {
    nodes_[unknown] = {};
    waiting_.emplace(distance_to(unknown), unknown);
  } else if (key.level <= region_level) {
    // What has changed below it is told once the region has been fetched.
    source_.terrain().edits().is_at_hand(key.child(0));
  }
}

void TerrainFeed::answer(const ChunkQuery& query) {
  ++update_.queries;
  for (const auto& [key] : query.keys) {
    if (key.level != 0 || !lattice_.contains(key)) continue;
    const auto found = nodes_.find(key);
    const bool is_held = found != nodes_.end();
    if (!is_held && distance_to(key) > detail_ * lattice_.cell_size()) continue;
    if (is_held && (query.resend || found->second.held == Held::stale)) send_whole(key);
    if (!is_held && query.resend) add(source_.whole(key).change);
    if (!query.resend) add({{key}, ChunkChange::Form::check, std::uint32_t(source_.terrain().chunk(key).hash())});
  }
}

void TerrainFeed::refuse_command(std::string reason) {
  ++update_.refused;
  notify(std::move(reason));
}

std::optional<TerrainUpdate> TerrainFeed::take(double now, bool behind) {
  now_ = now;
  behind_ = behind;
  for (; !resting_.empty() && resting_.top().first <= now; resting_.pop())
    waiting_.emplace(distance_to(resting_.top().second), resting_.top().second);

  for (int done = 0; !behind && !waiting_.empty() && done < nodes_per_update && budget_.available(now) > 0;) {
    const ChunkKey key = waiting_.top().second;
    waiting_.pop();
    const auto found = nodes_.find(key);
    if (found == nodes_.end() || found->second.held == Held::open) continue;
    if (!source_.terrain().edits().is_at_hand(key)) {
      resting_.emplace(now + fetching_seconds, key);
    } else if (wants_open(key)) {
      open(key);
      ++done;
    } else if (found->second.held == Held::stale && (key.level == 0 || now >= found->second.sent_at + 0.99)) {
      send_whole(key);
      ++done;
    }
  }

  tell_what_is_known();
  update_.complete = waiting_.empty() && resting_.empty();
  const bool has_news = !update_.changes.empty() || update_.accepted + update_.refused + update_.queries > 0 ||
                        !update_.notice.empty() || update_.known;
  if (std::exchange(was_complete_, update_.complete) == update_.complete && !has_news) return std::nullopt;
  last_brush_.reset();
  return std::exchange(update_, {});
}

}  // namespace terrella
