#pragma once

#include <atomic>
#include <span>

#include "base/job_pool.hpp"
#include "base/stopwatch.hpp"
#include "mesh/draw_list.hpp"
#include "mesh/dressing/view_light.hpp"
#include "mesh/sample_cache.hpp"

namespace terrella {

/// Keeps a device supplied with the meshes that a view needs, and says which to draw. Used from the terrain's thread.
///
/// Every mesh that can be drawn shows the terrain as of one moment. Edits since then are meshed as one batch, which
/// replaces its meshes in a single update; edits made meanwhile form the next batch, so nothing starves.
class MeshScheduler final : TerrainObserver {
 public:
  static constexpr double default_budget = 0.004;
  static constexpr double fade_seconds = 0.3;

  struct Statistics {
    std::size_t nodes = 0;
    std::size_t waiting = 0;      ///< Meshes ordered and not yet on the device.
    std::uint64_t delivered = 0;  ///< Jobs finished so far.
    std::uint64_t edit_batches = 0;
    double edit_seconds = 0;       ///< From the first edit of the last batch until all its meshes were on the device.
    std::size_t sample_bytes = 0;  ///< In the SampleCache.
  };

  /// The terrain, the pool and the device must outlive it.
  MeshScheduler(Terrain& terrain, JobPool& jobs, MeshDevice& device);
  MeshScheduler(const MeshScheduler&) = delete;
  MeshScheduler& operator=(const MeshScheduler&) = delete;
  ~MeshScheduler() override;

  /// One frame's work, `elapsed` seconds after the last, in about `budget` seconds. It helps the workers with a small
  /// batch, so that a stroke shows in the frame that made it.
  void update(DetailViews views, double elapsed, double budget = default_budget);
  void update(const DetailView& view, double elapsed, double budget = default_budget) {
    update(DetailViews(&view, 1), elapsed, budget);
  }
  /// Works, on this thread too, until the view is complete or `limit` seconds have passed. Nothing fades.
  void settle(DetailViews views, double limit = HUGE_VAL);
  void settle(const DetailView& view, double limit = HUGE_VAL) { settle(DetailViews(&view, 1), limit); }
  /// Whether the last update left nothing to do.
  bool is_settled() const { return settled_; }

  /// It is dark unless the device wants dressing. It follows the first view.
  ViewLight& light() { return light_; }
  const ViewLight& light() const { return light_; }

  /// Valid until the next update.
  std::span<const DrawItem> draw_list() const { return draw_list_.items(); }
  /// The share of pixels, from 0 to 1, that show the items fading in rather than those fading out.
  double fade() const { return draw_list_.fade(); }
  /// Changes whenever the draw list does.
  std::uint64_t revision() const { return draw_list_.revision(); }
  Statistics statistics() const {
    return {tree_.size(), std::size_t(*open_orders_), delivered_, edit_batches_, edit_seconds_, samples_.bytes()};
  }

 private:
  using Node = DetailTree::Node;
  using MeshPortion = DetailTree::MeshPortion;

  struct EditWork {
    bool published = false;
    bool was_long = false;  ///< The frame has no time left to fit the tree.
  };
  struct Remeshed {
    MeshOrder order;
    Filling filling;
    std::shared_ptr<const DeviceMesh> mesh;
  };
  /// The edits that are being meshed together.
  struct Batch {
    StaleMeshes::Changes changes;
    absl::flat_hash_map<ChunkKey, std::shared_ptr<const MeshOrder>> orders;  ///< Not yet delivered.
    std::vector<Remeshed> meshes;                                            ///< On the device, and not yet drawn.
    Stopwatch since;                                                         ///< Its first edit.

    bool is_open() const { return !changes.empty(); }
  };

  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  const Chunk* natural_cells(const ChunkKey& key) override;
  void note_edit_near(const ChunkKey& key);
  void node_added(Node& node, const Node* parent);
  void request(Node& node, std::shared_ptr<const ParentSamples> of_parent = nullptr);
  void work(DetailViews views, double budget, bool may_fade);
  std::shared_ptr<const MeshOrder> order(const MeshOrder& wanted, double rank, ChunkJob job);
  void receive(MeshRepository::Delivery& delivery);
  void take(Node& node, const MeshOrder& order, Filling filling, std::shared_ptr<const DeviceMesh> mesh);
  void start_batch();
  static std::optional<MeshOrder> plan_remesh(Node& node, MeshPortion changed);
  void collect_batch(const Stopwatch& clock, double budget);
  void publish_batch();
  EditWork attend_to_edits(const Stopwatch& clock, double budget);
  bool has_moved(DetailViews views, double slack) const;

  Terrain& terrain_;
  JobPool& jobs_;
  MeshDevice& device_;
  std::shared_ptr<MeshRepository> repository_ = std::make_shared<MeshRepository>();
  std::shared_ptr<std::atomic<int>> open_orders_ = std::make_shared<std::atomic<int>>(0);
  std::vector<DetailView> views_;  ///< Those that the tree was last fitted to.
  SampleCache samples_;
  DetailTree tree_;

  StaleMeshes stale_;  ///< Since the batch was started. They form the next one.
  ViewLight light_{terrain_, stale_};
  Stopwatch stale_since_;
  Batch batch_;
  std::shared_ptr<EditSnapshot> snapshot_;  ///< The latest batch's.

  DrawList draw_list_;
  bool choice_is_stale_ = false;
  bool tree_is_stale_ = true;  ///< Something other than the views may have made it too coarse or too fine.
  bool settled_ = false;
  std::uint64_t delivered_ = 0;
  std::uint64_t edit_batches_ = 0;
  double edit_seconds_ = 0;
};

}  // namespace terrella
