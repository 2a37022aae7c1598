#pragma once

#include "generate/geographic/globe/drainage.hpp"
#include "generate/geographic/style.hpp"

namespace terrella::geographic {

/// Which nodes have rivers and lakes, and how high those stand.
struct Watershed {
  /// Where they are great, rivers build deltas, and so raise the land.
  Watershed(const Plan& plan, const NodeGrid& grid, std::vector<float>& heights, std::span<const float> rain,
            const std::vector<bool>& shunned);

  std::vector<bool> seas;
  Drainage drainage;
  float least_flow;           ///< Of a river.
  std::vector<float> flows;   ///< In nodes' worth of heavy rain. 0 where no river may run.
  std::vector<float> levels;  ///< In metres. None is below its receiver's.
  std::vector<bool> lakes;

  /// A side arm of a delta, at sea level.
  struct Arm {
    Node from;
    Node to;
    float flow;
  };
  std::vector<Arm> arms;

  bool has_river(Node node) const { return flows[node] >= least_flow && drainage.receivers[node] != no_node; }

 private:
  void find_flows(const NodeGrid& grid, std::span<const float> rain, const std::vector<bool>& shunned);
  std::vector<std::vector<Node>> find_lakes(const Plan& plan, const NodeGrid& grid, std::span<const float> heights,
                                            std::span<const float> rain, const std::vector<bool>& shunned);
  void drain_shores(const NodeGrid& grid);
  void cut_levels(const std::vector<std::vector<Node>>& basins);
  void build_deltas(const Plan& plan, const NodeGrid& grid, std::vector<float>& heights);
  void build_delta(const Plan& plan, const NodeGrid& grid, Node mouth, std::vector<float>& heights);
};

}  // namespace terrella::geographic
