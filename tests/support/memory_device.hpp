#pragma once

#include "mesh/mesh_scheduler.hpp"
#include "support/surface_sums.hpp"

namespace terrella {

/// Keeps meshes in memory, where tests can measure what would be drawn.
class MemoryDevice final : public MeshDevice {
 public:
  explicit MemoryDevice(const PlanetParts& parts, bool is_dressed = false)
      : finest_step_(parts.lattice().cell_size() / steps_per_cell), is_dressed_(is_dressed) {}

  bool wants_dressing() const override { return is_dressed_; }

  MeshId upload(const ProtoMesh& mesh) override {
    Held held = {mesh, {}};
    for (unsigned part = 0; part < held.sums.size(); ++part)
      held.sums[part] = SurfaceSums::of(mesh, 1U << part, finest_step_);
    bytes_ += mesh.bytes();
    return meshes_.insert(std::move(held));
  }

  void release(MeshId id) override {
    bytes_ -= mesh(id).bytes();
    meshes_.erase(id);
  }

  const ProtoMesh& mesh(MeshId id) const { return meshes_.find(id)->mesh; }
  int level(MeshId id) const { return std::ilogb(mesh(id).step / finest_step_); }
  std::size_t bytes() const { return bytes_; }

  /// Of the picture without the items that fade one way.
  SurfaceSums drawn(const MeshScheduler& scheduler, Fade without = Fade::out) const {
    SurfaceSums sums;
    for (const DrawItem& item : scheduler.draw_list()) {
      for (unsigned part = 0; part < ProtoMesh::part_count; ++part) {
        if (item.fade != without && (item.parts >> part & 1) != 0) sums += meshes_.find(item.mesh)->sums[part];
      }
    }
    return sums;
  }

 private:
  struct Held {
    ProtoMesh mesh;
    std::array<SurfaceSums, ProtoMesh::part_count> sums;
  };

  double finest_step_;
  bool is_dressed_;
  SlotPool<Held> meshes_;
  std::size_t bytes_ = 0;
};

}  // namespace terrella
