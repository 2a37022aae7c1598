#include "mesh/mesh_scheduler.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Ahead of every streaming job, whose ranks start at zero.
constexpr double edit_rank = -100;
// A batch of up to so many meshes is worth this thread's time, up to so many seconds.
constexpr std::size_t small_batch = 32;
constexpr double longest_help = 0.003;
// In cells: how far an eye moves before the tree is fitted to it again.
constexpr double view_slack = 1;

}  // namespace

MeshScheduler::MeshScheduler(Terrain& terrain, JobPool& jobs, MeshDevice& device)
    : terrain_(terrain),
      jobs_(jobs),
      device_(device),
      samples_(terrain, jobs),
      tree_(
          terrain.parts(), [this](Node& node, const Node* parent) { node_added(node, parent); },
          [this](Node& node) { request(node); }),
      stale_(terrain.lattice(), [this](const ChunkKey& key) { note_edit_near(key); }) {
  tree_.plant();
  terrain_.add_observer(*this);
}

MeshScheduler::~MeshScheduler() { terrain_.remove_observer(*this); }

void MeshScheduler::cells_changed(const ChunkKey& key, const CellBox& cells) {
  if (stale_.empty()) stale_since_ = {};
  stale_.mark_readers(key, cells);
  if (key.level == 0 && device_.wants_dressing()) light_.note_edit(key);
  settled_ = false;
}

// Ancestors that the edit is too small to show in keep their meshes, but must no longer pass for barren.
void MeshScheduler::note_edit_near(const ChunkKey& key) {
  for (ChunkKey above = key; above.level <= terrain_.lattice().root_level(); above = above.parent()) {
    Node* node = tree_.find(above);
    if (node == nullptr) continue;
    if (node->near_edits) return;
    node->near_edits = true;
    tree_is_stale_ = true;
  }
}

const Chunk* MeshScheduler::natural_cells(const ChunkKey& key) {
  const Node* node = tree_.find(key);
  return node != nullptr ? node->natural.get() : nullptr;
}

void MeshScheduler::node_added(Node& node, const Node* parent) {
  node.near_edits = (parent == nullptr || parent->near_edits) && is_near_edits(terrain_, node.key);
  if (parent != nullptr && parent->ready && parent->filling != Filling::mixed) node.filling = parent->filling;
  if (node.is_barren()) {
    node.ready = choice_is_stale_ = true;
  } else {
    request(node, parent != nullptr && parent->key == node.key.parent() ? parent->samples : nullptr);
  }
}

// A mesh that edits have changed is held back, as it would show them too soon.
void MeshScheduler::request(Node& node, std::shared_ptr<const ParentSamples> of_parent) {
  if (node.order || stale_.contains(node.key) || batch_.changes.contains(node.key)) return;
  ChunkJob job(terrain_, node.key, node.near_edits);
  job.inherit(std::move(of_parent), !node.branch && tree_.is_near(node, views_));
  node.order = order({node.key}, DetailTree::rank(node, views_), std::move(job));
}

std::shared_ptr<const MeshOrder> MeshScheduler::order(const MeshOrder& wanted, double rank, ChunkJob job) {
  ++*open_orders_;
  if (device_.wants_dressing()) job.dress(light_.dressing_for(wanted.key, tree_.find(wanted.key)->bounds));
  const std::shared_ptr<const MeshOrder> made(new MeshOrder(wanted), [open = open_orders_](const MeshOrder* done) {
    delete done;
    --*open;
  });
  jobs_.submit(rank, [ticket = std::weak_ptr(made), job = std::move(job), samples = samples_.find(wanted.key),
                      repository = repository_] {
    const auto open = ticket.lock();
    if (open) repository->deliver(open, open->for_edit ? job.remesh(samples, open->with_seams) : job.run());
  });
  return made;
}

void MeshScheduler::receive(MeshRepository::Delivery& delivery) {
  const std::shared_ptr<const MeshOrder> done = delivery.order.lock();
  if (!done) return;
  Node* node = tree_.find(done->key);
  if (!done->for_edit && (node == nullptr || node->order != done)) return;
  ++delivered_;
  auto& [filling, proto, samples, natural, glows, handed_down] = delivery.result;
  if (glows && !done->for_edit) {
    node->natural = std::move(natural);
    light_.note_glow(done->key);
    // The next batch makes it again, together with all else that its light reaches.
    if (!node->ready && stale_.contains(done->key)) return;
  }
  auto mesh = node == nullptr || proto.empty() ? nullptr : std::make_shared<const DeviceMesh>(device_, proto);
  if (done->for_edit) {
    batch_.orders.erase(done->key);
    samples_.keep(done->key, std::move(samples));
    if (node != nullptr) batch_.meshes.push_back({*done, filling, std::move(mesh)});
    return;
  }
  take(*node, *done, filling, std::move(mesh));
  if (natural) node->natural = std::move(natural);
  if (!node->branch) node->samples = std::move(handed_down);
  choice_is_stale_ = true;
}

void MeshScheduler::take(Node& node, const MeshOrder& order, Filling filling, std::shared_ptr<const DeviceMesh> mesh) {
  // A node that was merged away and added again while its job ran may be about to show its seams.
  if (!order.with_seams && node.lacks != MeshPortion::seams) return;
  tree_is_stale_ = tree_is_stale_ || !node.ready || node.is_awaited;
  node.order.reset();
  node.filling = filling;
  node.mesh = std::move(mesh);
  node.ready = true;
  if (!order.with_seams) return;
  node.lacks = MeshPortion::nothing;
  node.is_awaited = false;
}

void MeshScheduler::start_batch() {
  batch_.changes = stale_.take();
  batch_.since = stale_since_;
  const std::shared_ptr<EditSnapshot> last = std::exchange(snapshot_, nullptr);
  if (!batch_.is_open()) return;
  // While the same ground is edited without a pause, it is cheaper to bring the last snapshot up to date. One that has
  // grown larger than the batch is mostly of ground that is no longer wanted.
  snapshot_ = last && last->size() < batch_.changes.size() ? last : std::make_shared<EditSnapshot>();

  // The jobs share the snapshot, so none is submitted until all have added to it.
  std::vector<std::pair<MeshOrder, ChunkJob>> jobs;
  for (const auto& [key, changed] : batch_.changes) {
    snapshot_->refresh(terrain_, key);
    Node* node = tree_.find(key);
    if (const std::optional<MeshOrder> wanted = node != nullptr ? plan_remesh(*node, changed) : std::nullopt)
      jobs.emplace_back(*wanted, ChunkJob(terrain_, key, snapshot_));
  }
  for (auto& [wanted, job] : jobs)
    batch_.orders[wanted.key] = order(wanted, edit_rank + wanted.key.level, std::move(job));
}

// Only what is drawn is meshed again now. The node notes the rest as missing, to be made up before a merge shows it.
std::optional<MeshOrder> MeshScheduler::plan_remesh(Node& node, MeshPortion changed) {
  const MeshPortion undrawn = DetailTree::can_spare(node);
  if (undrawn == MeshPortion::nothing) return MeshOrder{.key = node.key, .for_edit = true, .with_seams = true};
  node.lacks = undrawn;
  if (undrawn == MeshPortion::mesh) {
    node.order.reset();
    node.mesh.reset();
    return std::nullopt;
  }
  // Only the body is drawn, so changed seams can wait, unless a pending job would deliver an outdated mesh.
  if (changed == MeshPortion::seams && !node.order) return std::nullopt;
  return MeshOrder{.key = node.key, .for_edit = true, .with_seams = false};
}

// Uploads the batch's meshes as they come. If it is small, this thread also waits for them, and helps to make them.
void MeshScheduler::collect_batch(const Stopwatch& clock, double budget) {
  // A pool with no threads runs a job only when its owner says so.
  const bool helps =
      jobs_.has_threads() && batch_.changes.size() <= 4 * small_batch && batch_.orders.size() <= small_batch;
  const double stop_uploading = budget * (helps ? 0.75 : 0.2);
  const double stop_helping = std::min(0.75 * budget, longest_help);
  while (!batch_.orders.empty()) {
    if (std::optional<MeshRepository::Delivery> delivery = repository_->take_for_edit()) {
      receive(*delivery);
      if (clock.seconds() > stop_uploading) return;
      continue;
    }
    if (!helps || clock.seconds() > stop_helping) return;
    if (!jobs_.run_one_before(edit_rank / 2)) std::this_thread::yield();
  }
}

// Swaps in all of the batch's meshes at once.
void MeshScheduler::publish_batch() {
  for (auto& [done, filling, mesh] : batch_.meshes) {
    Node* node = tree_.find(done.key);
    if (node == nullptr) continue;
    if (!node->ready) choice_is_stale_ = true;
    const std::shared_ptr<const DeviceMesh> old = node->mesh;
    take(*node, done, filling, std::move(mesh));
    draw_list_.replace(old.get(), *node, DetailTree::chosen_parts(*node));
  }
  batch_.meshes.clear();
  ++edit_batches_;
  edit_seconds_ = batch_.since.seconds();
  // Requests for these were held back while the batch was open.
  for (const auto& [key, changed] : std::exchange(batch_.changes, {})) {
    Node* node = tree_.find(key);
    if (node != nullptr && (!node->ready || node->is_awaited)) request(*node);
  }
}

// A batch is started, collected and published. A small one goes through all three in a frame. For a large one each
// takes a good part of a frame, so each gets its own.
MeshScheduler::EditWork MeshScheduler::attend_to_edits(const Stopwatch& clock, double budget) {
  if (!batch_.is_open()) {
    start_batch();
    if (!batch_.is_open()) return {};
    if (batch_.orders.size() > small_batch) return {.was_long = true};
  }
  if (!batch_.orders.empty()) {
    collect_batch(clock, budget);
    const bool must_wait_a_frame = batch_.meshes.size() > small_batch && budget < HUGE_VAL;
    if (!batch_.orders.empty() || must_wait_a_frame) return {};
  }
  const bool is_large = batch_.meshes.size() > small_batch;
  publish_batch();
  if (!is_large) start_batch();
  return {.published = true, .was_long = is_large};
}

void MeshScheduler::update(DetailViews views, double elapsed, double budget) {
  draw_list_.advance(elapsed / fade_seconds);
  work(views, budget, true);
  samples_.update(tree_, views, elapsed);
}

void MeshScheduler::work(DetailViews views, double budget, bool may_fade) {
  const Stopwatch clock;
  const auto after = [&clock, budget](double share) {
    return [&clock, end = budget * share] { return clock.seconds() > end; };
  };
  if (has_moved(views, may_fade ? view_slack : 0)) {
    views_.assign(views.begin(), views.end());
    tree_is_stale_ = true;
  }
  const bool has_light = device_.wants_dressing() && !views_.empty();
  if (has_light) {
    if (stale_.empty()) stale_since_ = {};
    light_.update(views_.front().eye);
  }
  const auto [edited, was_long] = attend_to_edits(clock, budget);
  if (has_light) {
    if (stale_.empty()) stale_since_ = {};
    light_.search(0.15 * budget);
  }
  while (std::optional<MeshRepository::Delivery> delivery = repository_->take_streamed()) {
    receive(*delivery);
    if (after(0.35)()) break;
  }

  // The choice may change only between fades. An edit cuts a fade short, since the old picture lacks it.
  if (edited && draw_list_.is_fading()) draw_list_.end_fade();
  const bool may_change = !draw_list_.is_fading();
  const bool fits = tree_is_stale_ && (!was_long || budget == HUGE_VAL);
  const bool pruned = fits && may_change && tree_.prune(views_, after(0.5));
  if (may_change && (std::exchange(choice_is_stale_, false) || pruned))
    draw_list_.choose_from(tree_, may_fade && !edited);
  if (fits) tree_is_stale_ = tree_.grow(views_, after(0.9)) || pruned || !may_change;
  settled_ = !tree_is_stale_ && !choice_is_stale_ && *open_orders_ == 0 && !batch_.is_open() && stale_.empty() &&
             !draw_list_.is_fading() && light_.is_settled();
}

bool MeshScheduler::has_moved(DetailViews views, double slack) const {
  const auto is_alike = [&](const DetailView& a, const DetailView& b) {
    return a.reach == b.reach && glm::distance(a.eye, b.eye) <= slack * terrain_.lattice().cell_size();
  };
  return !std::ranges::equal(views, views_, is_alike);
}

void MeshScheduler::settle(DetailViews views, double limit) {
  const Stopwatch clock;
  draw_list_.end_fade();
  for (work(views, HUGE_VAL, false); !settled_ && clock.seconds() < limit; work(views, HUGE_VAL, false)) {
    // Stopping now and then bounds the proto-meshes that wait in memory.
    int done = 0;
    while (done < 512 && clock.seconds() < limit && jobs_.run_one()) ++done;
    if (done == 0) std::this_thread::yield();
  }
}

}  // namespace terrella
