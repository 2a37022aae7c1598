#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <functional>
#include <span>

#include "mesh/horizon.hpp"
#include "mesh/mesh_repository.hpp"

namespace terrella {

/// Where the terrain is seen from, and how finely.
struct DetailView {
  Vec3 eye{};
  /// A chunk is split while it is nearer than this many of its cells.
  double reach = 64;

  /// The view in which a cell covers at most `error` pixels of a picture, within limits that bound the work. From far
  /// above, few levels are in sight, so the error is halved.
  static DetailView of(const Lattice& lattice, const Vec3& eye, double error, int picture_height,
                       double vertical_field_of_view);

  bool operator==(const DetailView&) const = default;
};

/// The terrain is as fine as the most demanding of these needs it.
using DetailViews = std::span<const DetailView>;

/// Chooses which level to draw where. It holds no jobs and no samples, only which meshes are ready.
///
/// Two rules keep the drawn surface closed. A node is drawn until all its children are ready. And a node is split only
/// if all the nodes that touch it exist, so drawn chunks that touch differ by at most one level, which is what seams
/// can join.
class DetailTree {
 public:
  struct Branch;

  enum class MeshPortion : std::uint8_t { nothing, seams, mesh };

  struct Node {
    Sphere bounds;
    ChunkKey key;
    Filling filling = Filling::mixed;
    bool near_edits = false;
    bool ready = false;
    /// After an edit, only what is being drawn is meshed again. The rest is made up before a merge would show it.
    MeshPortion lacks = MeshPortion::nothing;
    bool is_awaited = false;           ///< A merge is waiting for what it lacks.
    const Branch* siblings = nullptr;  ///< Null for a root.
    std::unique_ptr<Branch> branch;
    std::shared_ptr<const DeviceMesh> mesh;        ///< Null if there is nothing to draw.
    std::unique_ptr<const Chunk> natural;          ///< Its untouched cells, if its first mesh needed them.
    std::shared_ptr<const ParentSamples> samples;  ///< Untouched, and kept only until its children are added.
    std::shared_ptr<const MeshOrder> order;        ///< The one that will next replace the mesh.

    bool is_split() const { return branch && branch->split; }
    /// Neither it nor any descendant has a surface.
    bool is_barren() const { return !near_edits && (filling == Filling::air || filling == Filling::rock); }
  };

  struct Branch {
    std::vector<Node> children;
    /// The parent, and those of its neighbours that touch the node. Each must be split before the node is.
    absl::InlinedVector<Node*, 8> supports;
    std::array<Node*, 6> beside{};  ///< Across the low and high face of each axis.
    int supported = 0;              ///< How many branches have this among their supports.
    bool split = false;             ///< Whether the children are drawn in the node's place.

    /// A mask of the parts of a child's mesh to draw.
    unsigned parts_of(const Node& child) const;
  };

  /// Called for each new node, which is not yet ready. The parent is null for a root.
  using NodeAdded = std::function<void(Node& node, const Node* parent)>;
  /// Called, again and again, for a node that is awaited.
  using MeshWanted = std::function<void(Node& node)>;
  /// Whether time is up.
  using Deadline = std::function<bool()>;

  DetailTree(const PlanetParts& parts, NodeAdded added, MeshWanted wanted);
  /// Adds the roots.
  void plant();

  Node* find(const ChunkKey& key);
  std::size_t size() const { return nodes_.size(); }
  /// The parts of a node that the last choice drew, or would have if it had had them.
  static unsigned chosen_parts(const Node& node);
  /// What of a node's mesh is not drawn, and will not be before a merge.
  static MeshPortion can_spare(const Node& node);
  /// Visits the nodes of level 0 that touch a sphere.
  void for_each_finest(const Sphere& sphere, const std::function<void(const Node&)>& visit) const;

  /// Gives children to the ready nodes that are too coarse, nearest first. Returns whether there were any.
  bool grow(DetailViews views, const Deadline& out_of_time);
  /// Removes children that are finer than needed. Returns whether there were any; `choose` must then follow.
  bool prune(DetailViews views, const Deadline& out_of_time);
  /// Splits every node that can be, and calls `draw` with each mesh to draw and the mask of its parts.
  void choose(const std::function<void(const Node&, unsigned parts)>& draw);

  /// Whether a node is near enough to be split, if it has a surface that is in sight.
  bool is_near(const Node& node, DetailViews views) const;
  /// The order in which to work on a node: its distance from the nearest eye, in its own widths.
  static double rank(const Node& node, DetailViews views);

 private:
  using Lookouts = std::vector<std::pair<DetailView, Horizon>>;

  Lookouts lookouts_for(DetailViews views) const;
  bool is_within(const Node& node, const Vec3& eye, double cells) const;
  bool is_too_coarse(const Node& node, const Lookouts& lookouts, double leniency) const;
  bool is_ready_to_merge(Node& node);
  std::size_t least_work() const;
  void expand(Node& node);
  void collapse(Node& node);
  void add(std::vector<Node>& nodes, const std::vector<ChunkKey>& keys, const Node* parent);

  const PlanetParts& parts_;
  NodeAdded added_;
  MeshWanted wanted_;
  std::vector<Node> roots_;
  absl::flat_hash_map<ChunkKey, Node*> nodes_;
  std::vector<std::vector<Node*>> expanded_;  ///< The nodes that have a branch, by level.
};

}  // namespace terrella
