#pragma once

#include <functional>
#include <map>
#include <set>

#include "store/rows.hpp"
#include "voxel/palette.hpp"

namespace terrella {

/// A region's rows below its top, or those of them that one save wrote.
struct RegionRows {
  std::vector<ChunkRow> chunks{};
  std::vector<PieceRow> pieces{};

  void fields(auto& visit) { visit(chunks, pieces); }
};

/// What one save wrote that every server keeps a copy of.
struct CommonRows {
  struct OwnMaterial {
    Material number{};
    MaterialInfo info{};
    void fields(auto& visit) {
      visit(number, info.name, info.colour, info.roughness, info.bumpiness, info.on_cliffs, info.plant, info.metal,
            info.glow, info.clarity, info.textured_like);
    }
  };

  std::vector<ChunkRow> tops{};         ///< Regions' topmost records, and those above.
  std::vector<std::int64_t> regions{};  ///< The numbers of all that it wrote in.
  std::map<std::string, Bytes> records{};
  std::map<std::string, std::string> notes{};
  std::vector<OwnMaterial> materials{};
  // These three are what it added.
  std::uint64_t edit_hash = 0;
  std::int64_t edits = 0;
  std::vector<LayerTotals> layers{};
  std::vector<Bytes> letters{};

  void fields(auto& visit) { visit(tops, regions, records, notes, materials, edit_hash, edits, layers, letters); }
};

/// A save by any server of a fleet, or the arrival of a region's rows.
struct News {
  CommonRows common{};
  std::map<ChunkKey, RegionRows> regions{};
  bool is_own = false;
  std::vector<std::function<void()>> to_tell{};  ///< From StoreMerger::on_news.
};

/// All that a server wants of its fleet. It is the whole state and not a change, so a round that fails is only
/// repeated.
struct FleetWishes {
  int players = 0;
  Bytes status{};          ///< For the others to read.
  bool is_urgent = false;  ///< Those two should be written now, and not only twice a second.
  /// The regions that it wants, each with its weight against others who do.
  std::map<ChunkKey, int> claims{};
  /// Those that it must keep besides.
  std::set<ChunkKey> kept{};
  /// The keys of the players that it has, or wants.
  std::set<std::string> guests{};
  /// Those that it lets go, with what the next server should know. All that is theirs must have been saved.
  std::map<std::string, Bytes> leaving{};
};

struct FleetMember {
  std::int64_t number = 0;
  std::string address;
  int players = 0;
  int regions = 0;
  bool is_answering = false;  ///< It has renewed its lease within the last few seconds.
  Bytes status{};
};

struct FleetFindings {
  struct Claim {
    std::int64_t server = 0;
    int weight = 0;
  };
  struct Seat {
    std::int64_t server = 0;  ///< If it is this one, all that is the player's is at hand.
    Bytes baggage{};
  };

  bool is_expelled = false;                           ///< Its lease has ended, and it can never save again.
  std::optional<std::vector<FleetMember>> members{};  ///< If its lease was renewed.
  std::set<ChunkKey> leases{};                        ///< Each is at hand.
  std::multimap<ChunkKey, Claim> rivals{};            ///< For the regions that it claims or keeps.
  std::map<std::string, Seat> seats{};                ///< Of the guests that it did not have before.
};

/// What a server needs of a remote store: a copy of what its ticks read, and its place in a fleet. A world that is not
/// shared has a fleet of one. Thread-safe.
class ServedStore {
 public:
  /// In seconds, by the database's clock.
  static constexpr double lease_seconds = 8;

  virtual ~ServedStore() = default;

  /// No other server has had it, or will.
  virtual std::int64_t number() const = 0;
  virtual bool is_shared() const = 0;
  /// Whether there was no other server when it opened the world. None can start until `open_doors`.
  virtual bool started_alone() const = 0;

  // These wait for the database.

  /// Copies what every server needs. From then on, regions are fetched in each `confer`.
  virtual void begin_serving() = 0;
  /// A world that is not shared is read from the database again.
  virtual void end_serving() = 0;
  /// The fleet's private key, which is `own` if it has none yet.
  virtual std::string fleet_key(const std::function<std::string()>& own) = 0;
  /// Lists this server, and lets the next start.
  virtual void open_doors(const std::string& address) = 0;
  /// One round with the fleet.
  virtual FleetFindings confer(const FleetWishes& wishes) = 0;

  /// In the order of the saves. What is read from the store is at least as new.
  virtual std::vector<News> take_news() = 0;
};

}  // namespace terrella
