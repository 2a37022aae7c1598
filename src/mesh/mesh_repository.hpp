#pragma once

#include <cstdint>
#include <memory>

#include "base/mailbox.hpp"
#include "base/slot_pool.hpp"
#include "mesh/chunk_job.hpp"

namespace terrella {

using MeshId = SlotHandle;

/// Where meshes live while they can be drawn: a GPU, or anything else. Called only from the thread that updates the
/// scheduler, which is thereby the device thread.
class MeshDevice {
 public:
  virtual ~MeshDevice() = default;
  virtual MeshId upload(const ProtoMesh& mesh) = 0;
  /// The mesh will be in no later draw list.
  virtual void release(MeshId mesh) = 0;
  /// See Dressing.
  virtual bool wants_dressing() const { return false; }
};

/// A mesh on a device, released when the last owner lets go.
class DeviceMesh {
 public:
  DeviceMesh(MeshDevice& device, const ProtoMesh& mesh) : device_(device), id_(device.upload(mesh)) {
    for (const ProtoMesh::Piece& piece : mesh.pieces) parts_ |= 1U << piece.part;
  }
  DeviceMesh(const DeviceMesh&) = delete;
  DeviceMesh& operator=(const DeviceMesh&) = delete;
  ~DeviceMesh() { device_.release(id_); }

  MeshId id() const { return id_; }
  /// A mask of the parts that have triangles.
  unsigned parts() const { return parts_; }

 private:
  MeshDevice& device_;
  MeshId id_;
  unsigned parts_ = 0;
};

/// One request for a mesh. The job is skipped, and its result ignored, once the requester drops its pointer to this.
struct MeshOrder {
  ChunkKey key;
  bool for_edit = false;
  bool with_seams = true;
};

/// Where workers leave proto-meshes for the device thread. Thread-safe.
class MeshRepository {
 public:
  struct Delivery {
    std::weak_ptr<const MeshOrder> order;
    ChunkJob::Result result;
  };

  void deliver(const std::shared_ptr<const MeshOrder>& order, ChunkJob::Result result) {
    (order->for_edit ? edits_ : streamed_).post({order, std::move(result)});
  }

  std::optional<Delivery> take_for_edit() { return edits_.take(); }
  std::optional<Delivery> take_streamed() { return streamed_.take(); }

 private:
  Mailbox<Delivery> edits_;
  Mailbox<Delivery> streamed_;
};

}  // namespace terrella
