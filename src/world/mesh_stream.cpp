#include <absl/container/flat_hash_map.h>

#include <terrella/world/mesh_stream.hpp>

#include "base/text.hpp"
#include "mesh/mesh_scheduler.hpp"
#include "mesh/mesh_shelf.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

MeshStream::Mesh plain_mesh(const ProtoMesh& proto, int part) {
  MeshStream::Mesh mesh;
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> numbers(proto.vertices.size(), unused);
  const Vertex* anchor = nullptr;
  const auto add = [&](const Vertex& vertex) {
    std::uint32_t& number = numbers[std::size_t(&vertex - proto.vertices.data())];
    if (number == unused) {
      if (anchor == nullptr) anchor = &vertex;
      number = std::uint32_t(mesh.positions.size());
      mesh.positions.emplace_back(Vec3(vertex.steps() - anchor->steps()) * proto.step);
      mesh.normals.push_back(vertex.normal());
      mesh.materials.push_back(vertex.material);
    }
    mesh.indices.push_back(number);
  };
  proto.for_each_triangle(1U << part, [&add](const Vertex& a, const Vertex& b, const Vertex& c) {
    add(a);
    add(b);
    add(c);
  });
  if (anchor != nullptr) mesh.origin = proto.position(*anchor);
  return mesh;
}

}  // namespace

// Each part of a chunk's mesh is handed out by itself, so that a seam can come and go without its body.
class MeshStream::State {
 public:
  State(Terrain& terrain, int threads) : terrain_(terrain), jobs_(threads), scheduler_(terrain, jobs_, shelf_) {}

  void set_views(std::vector<DetailView> views) {
    views_changed_ = views_changed_ || views != views_;
    views_ = std::move(views);
  }

  // Without a budget, it does all that there is to do.
  Changes work(std::optional<double> budget) {
    if (budget) {
      // A stream shows no fades, so it passes enough time to end any.
      scheduler_.update(views_, MeshScheduler::fade_seconds, *budget);
    } else {
      scheduler_.settle(views_);
    }
    views_changed_ = false;
    return take_changes();
  }

  bool is_complete() const { return scheduler_.is_settled() && !views_changed_; }

 private:
  Changes take_changes() {
    Changes changes;
    if (std::exchange(revision_, scheduler_.revision()) == scheduler_.revision()) return changes;
    for (const DrawItem& item : scheduler_.draw_list()) {
      if (item.fade == Fade::out) continue;
      const auto& [proto, serial] = shelf_[item.mesh];
      for (int part = 0; part < ProtoMesh::part_count; ++part) {
        if ((item.parts >> part & 1) == 0) continue;
        Given& given = given_[{serial, part}];
        given.revision = revision_;
        if (given.id != 0) continue;
        Mesh& mesh = changes.added.emplace_back(plain_mesh(proto, part));
        mesh.id = given.id = ++last_id_;
        mesh.level = std::ilogb(1.5 * proto.step * steps_per_cell / terrain_.lattice().cell_size());
      }
    }
    absl::erase_if(given_, [&](const auto& entry) {
      if (entry.second.revision != revision_) changes.removed.push_back(entry.second.id);
      return entry.second.revision != revision_;
    });
    std::ranges::sort(changes.removed);
    return changes;
  }

  struct Given {
    MeshId id = 0;
    std::uint64_t revision = 0;  // The last that drew it.
  };

  Terrain& terrain_;
  JobPool jobs_;
  MeshShelf shelf_;
  MeshScheduler scheduler_;
  std::vector<DetailView> views_;
  bool views_changed_ = false;
  absl::flat_hash_map<std::pair<std::uint64_t, int>, Given> given_;  // By serial and part.
  std::uint64_t revision_ = 0;
  MeshId last_id_ = 0;
};

MeshStream::MeshStream(World& world, int threads) {
  require_range("the number of threads", threads, 0, 256);
  state_ = std::make_unique<State>(WorldState::of(world).terrain(),
                                   threads > 0 ? threads : std::max(JobPool::hardware_threads() - 1, 1));
}

MeshStream::MeshStream(MeshStream&& other) noexcept = default;
MeshStream& MeshStream::operator=(MeshStream&& other) noexcept = default;
MeshStream::~MeshStream() = default;

void MeshStream::set_viewers(const std::vector<Viewer>& viewers) {
  std::vector<DetailView> views;
  for (const auto& [position, reach] : viewers) {
    require_range("a viewer's distance from the centre", glm::length(position), 0, 1e12);
    require_range("a viewer's reach", reach, 4, 512);
    views.push_back({position, reach});
  }
  state_->set_views(std::move(views));
}

MeshStream::Changes MeshStream::update(double budget) { return state_->work(budget); }
MeshStream::Changes MeshStream::finish() { return state_->work(std::nullopt); }
bool MeshStream::is_complete() const { return state_->is_complete(); }

}  // namespace terrella
