#pragma once

#include "mesh/mesh_repository.hpp"

namespace terrella {

/// A device that keeps proto-meshes in memory, since a seam may be wanted long after its chunk was meshed.
class MeshShelf final : public MeshDevice {
 public:
  struct Held {
    ProtoMesh mesh;
    std::uint64_t serial;  ///< Never used again.
  };

  MeshId upload(const ProtoMesh& mesh) override { return held_.insert({mesh, ++serials_}); }
  void release(MeshId id) override { held_.erase(id); }
  const Held& operator[](MeshId id) const { return *held_.find(id); }

 private:
  SlotPool<Held> held_;
  std::uint64_t serials_ = 0;
};

}  // namespace terrella
