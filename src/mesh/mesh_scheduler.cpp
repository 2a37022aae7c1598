#include "mesh/mesh_scheduler.hpp"

#include <algorithm>

namespace terrella {
namespace {

// A mesh reads two cells past its chunk, and its seams as far into the parent's level.
constexpr int body_margin = 2;
constexpr int seam_margin = 4;
// Ahead of every streaming job, whose ranks start at zero.
constexpr double edit_rank = -100;
// A batch of up to so many meshes is worth this thread's time, up to so many seconds.
constexpr std::size_t small_batch = 32;
constexpr double longest_help = 0.003;
// In cells: how far an eye moves before the tree is fitted to it again.
constexpr double view_slack = 1;

// These two give a bit for each face of a chunk.
unsigned sides_of(const Int3& side) {
  unsigned sides = 0;
  for (int axis = 0; axis < 3; ++axis) sides |= (side[axis] < 0 ? 1U : side[axis] > 0 ? 2U : 0U) << 2 * axis;
  return sides;
}

unsigned sides_reached(const CellBox& cells, int margin) {
  return sides_of(glm::min(cells.low - margin, 0)) | sides_of(glm::max(cells.high + margin - (chunk_size - 1), 0));
}

}  // namespace

MeshScheduler::MeshScheduler(Terrain& terrain, JobPool& jobs, MeshDevice& device)
    : terrain_(terrain),
      jobs_(jobs),
      device_(device),
      samples_(terrain, jobs),
      tree_(
          terrain.parts(), [this](Node& node, const Node* parent) { node_added(node, parent); },
          [this](Node& node) { request(node); }) {
  tree_.plant();
  terrain_.add_observer(*this);
}

MeshScheduler::~MeshScheduler() { terrain_.remove_observer(*this); }

void MeshScheduler::cells_changed(const ChunkKey& key, const CellBox& cells) {
  if (stale_.empty()) stale_since_ = {};
  const auto mark = [this](const ChunkKey& reader, MissingParts lack) {
    const auto [entry, is_new] = stale_.try_emplace(reader, lack);
    entry->second = std::max(entry->second, lack);
    if (!is_new) return;
    // Ancestors that the edit is too small to show in keep their meshes, but must no longer pass for barren.
    for (ChunkKey above = reader; above.level <= terrain_.lattice().root_level(); above = above.parent()) {
      Node* node = tree_.find(above);
      if (node != nullptr && std::exchange(node->near_edits, true)) break;
      tree_is_stale_ = tree_is_stale_ || node != nullptr;
    }
  };
  mark(key, MissingParts::mesh);
  settled_ = false;
  // In heavy editing the same chunks change again and again, and their readers are marked already.
  const unsigned by_body = sides_reached(cells, body_margin);
  const unsigned by_seams = sides_reached(cells, seam_margin);
  if (!marked_.insert({key, by_body << 6 | by_seams}).second) return;
  for (const Neighbour& next : terrain_.lattice().neighbours(key)) {
    const unsigned sides = sides_of(next.side);
    // Another patch's lattice lies askew, so its meshes reach further at the corners.
    const bool is_in_body = (sides & ~by_body) == 0 || next.key.patch != key.patch;
    if ((sides & ~by_seams) == 0) mark(next.key, is_in_body ? MissingParts::mesh : MissingParts::seams);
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
    request(node);
  }
}

// A mesh that edits have changed is held back, as it would show them too soon.
void MeshScheduler::request(Node& node) {
  if (node.order || stale_.contains(node.key) || batch_.contains(node.key)) return;
  node.order = order({node.key}, DetailTree::rank(node, views_), {terrain_, node.key, node.near_edits});
}

std::shared_ptr<const MeshOrder> MeshScheduler::order(const MeshOrder& wanted, double rank, ChunkJob job) {
  ++*open_orders_;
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
  auto& [filling, proto, samples, natural] = delivery.result;
  auto mesh = node == nullptr || proto.empty() ? nullptr : std::make_shared<const DeviceMesh>(device_, proto);
  if (done->for_edit) {
    batch_orders_.erase(done->key);
    samples_.keep(done->key, std::move(samples));
    if (node != nullptr) remeshed_.push_back({*done, filling, std::move(mesh)});
    return;
  }
  take(*node, *done, filling, std::move(mesh));
  node->natural = std::move(natural);
  choice_is_stale_ = true;
}

void MeshScheduler::take(Node& node, const MeshOrder& order, Filling filling, std::shared_ptr<const DeviceMesh> mesh) {
  // A node that was merged away and added again while its job ran may be about to show its seams.
  if (!order.with_seams && node.lacks != MissingParts::seams) return;
  tree_is_stale_ = tree_is_stale_ || !node.ready || node.is_awaited;
  node.order.reset();
  node.filling = filling;
  node.mesh = std::move(mesh);
  node.ready = true;
  if (!order.with_seams) return;
  node.lacks = MissingParts::nothing;
  node.is_awaited = false;
}

void MeshScheduler::start_batch() {
  batch_since_ = stale_since_;
  batch_ = std::exchange(stale_, {});
  marked_.clear();
  // While the same ground is edited without a pause, each batch brings the last one's snapshot up to date.
  const std::shared_ptr<EditSnapshot> last = std::exchange(snapshot_, nullptr);
  if (batch_.empty()) return;
  const auto edits = last && last->size() < batch_.size() ? last : std::make_shared<EditSnapshot>();
  std::vector<std::pair<MeshOrder, ChunkJob>> jobs;
  for (const auto& [key, changed] : batch_) {
    edits->refresh(terrain_, key);
    Node* node = tree_.find(key);
    if (node == nullptr) continue;
    const MissingParts spared = DetailTree::can_spare(*node);
    if (spared != MissingParts::nothing) node->lacks = spared;
    if (spared == MissingParts::mesh) {
      node->order.reset();
      node->mesh.reset();
    } else if (changed != spared || node->order) {
      jobs.emplace_back(MeshOrder{key, true, spared == MissingParts::nothing}, ChunkJob(terrain_, key, edits));
    }
  }
  snapshot_ = edits;
  for (auto& [wanted, job] : jobs)
    batch_orders_[wanted.key] = order(wanted, edit_rank + wanted.key.level, std::move(job));
}

void MeshScheduler::advance_batch(const Stopwatch& clock, double budget) {
  // A pool with no threads runs a job only when its owner says so.
  const bool helps = jobs_.has_threads() && batch_.size() <= 4 * small_batch && batch_orders_.size() <= small_batch;
  while (!batch_orders_.empty()) {
    if (std::optional<MeshRepository::Delivery> delivery = repository_->take_for_edit()) {
      receive(*delivery);
      if (clock.seconds() > budget * (helps ? 0.75 : 0.2)) break;
    } else if (!helps || clock.seconds() > std::min(0.75 * budget, longest_help)) {
      break;
    } else if (!jobs_.run_one_before(edit_rank / 2)) {
      std::this_thread::yield();
    }
  }
}

void MeshScheduler::publish_batch() {
  for (auto& [done, filling, mesh] : remeshed_) {
    Node* node = tree_.find(done.key);
    if (node == nullptr) continue;
    choice_is_stale_ = choice_is_stale_ || !node->ready;
    const std::shared_ptr<const DeviceMesh> old = node->mesh;
    take(*node, done, filling, std::move(mesh));
    draw_list_.replace(old.get(), *node, DetailTree::chosen_parts(*node));
  }
  remeshed_.clear();
  ++edit_batches_;
  edit_seconds_ = batch_since_.seconds();
  for (const auto& [key, changed] : std::exchange(batch_, {})) {
    Node* node = tree_.find(key);
    if (node != nullptr && (!node->ready || node->is_awaited)) request(*node);
  }
}

// Starting a large batch, receiving it and publishing it each take a good part of a frame, so each gets its own.
MeshScheduler::EditWork MeshScheduler::attend_to_edits(const Stopwatch& clock, double budget) {
  if (batch_.empty()) {
    start_batch();
    if (batch_orders_.size() > small_batch) return {.was_long = true};
  }
  const bool was_complete = batch_orders_.empty();
  advance_batch(clock, budget);
  const bool is_large = remeshed_.size() > small_batch;
  if (batch_.empty() || !batch_orders_.empty() || (is_large && !was_complete && budget < HUGE_VAL)) return {};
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
  const auto [edited, was_long] = attend_to_edits(clock, budget);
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
  settled_ = !tree_is_stale_ && !choice_is_stale_ && *open_orders_ == 0 && batch_.empty() && stale_.empty() &&
             !draw_list_.is_fading();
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
