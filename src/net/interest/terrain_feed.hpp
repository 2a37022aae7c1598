#pragma once

#include <queue>

#include "base/rate_limit.hpp"
#include "net/interest/terrain_source.hpp"

namespace terrella {

/// Decides what one client is told of the terrain.
///
/// The client holds a cut through the edit tree: fine near its player and coarse far away. It works out what lies above
/// the cut for itself, so an edit concerns one node of the cut for each chunk, and what joining costs does not depend
/// on what was built elsewhere. Nodes of level 0 get each edit as it happens; coarser ones are sent whole, now and
/// then.
class TerrainFeed final : public TerrainSource::Listener {
 public:
  /// A bound on DetailView::reach.
  static constexpr double most_detail = 160;

  TerrainFeed(TerrainSource& source, double bytes_per_second);
  TerrainFeed(const TerrainFeed&) = delete;
  TerrainFeed& operator=(const TerrainFeed&) = delete;
  ~TerrainFeed() override;

  /// Among the source's listeners.
  std::size_t number() const { return number_; }
  /// In bytes. Whatever else counts as terrain shares it.
  RateLimit& budget() { return budget_; }
  void look_from(const Vec3& eye, double detail);
  /// Keeps the finest terrain in these too. Each has been checked against the protocol's limits.
  void watch(std::vector<WireSphere> places);
  /// A client's `own` edit goes out whatever the budget, since its verdict will.
  void edited(const ChunkKey& key, const std::function<const ChunkChange&()>& change, bool own) override;
  void changed(const ChunkKey& key) override;
  /// Ignores keys that the client should not hold at level 0.
  void answer(const ChunkQuery& query);
  void accept_command() { ++update_.accepted; }
  void refuse_command(std::string reason);
  void notify(std::string notice) { update_.notice = std::move(notice); }

  /// Adds what is waiting, nearest first, as far as the budget goes, and gives the update unless it has no news. A
  /// client that is `behind` gets only what cannot wait. `now` is in seconds.
  std::optional<TerrainUpdate> take(double now, bool behind);

 private:
  enum class Held : std::uint8_t {
    open,  ///< Above the cut. Each of its children that has a record has a node.
    current,
    stale,
  };
  struct Node {
    Held held = Held::stale;
    bool is_muted = false;                ///< Only while it is stale.
    std::optional<std::uint64_t> digest;  ///< Of what was last sent, if the client holds nothing below it.
    double sent_at = -HUGE_VAL;
  };
  using Waiting = std::pair<double, ChunkKey>;

  /// From the eye, or from the nearest watched place.
  double distance_to(const ChunkKey& key) const;
  void tell_what_is_known();
  bool wants_open(const ChunkKey& key, double leniency = 1) const;
  void replan();
  void set_muted(const ChunkKey& key, Node& node, bool muted);
  double interval_for(const ChunkKey& key) const;
  void mark_stale(const ChunkKey& key, Node& node);
  void open(const ChunkKey& key);
  void forget_below(const ChunkKey& key);
  void send_whole(const ChunkKey& key);
  Node* reach_down(const ChunkKey& key, bool insist);
  void add(ChunkChange change);

  TerrainSource& source_;
  std::size_t number_;
  const Lattice& lattice_;
  RateLimit budget_;
  double now_ = 0;
  bool behind_ = false;
  Vec3 eye_{};
  double detail_ = 0;
  std::vector<WireSphere> watched_;
  std::vector<WireSphere> known_;
  absl::flat_hash_map<ChunkKey, Node> nodes_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;  ///< By distance.
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>>
      resting_;  ///< Coarse nodes that were sent a moment ago, by when they may be again.
  TerrainUpdate update_;
  std::optional<WireBrush> last_brush_;
  bool was_complete_ = false;
};

}  // namespace terrella
