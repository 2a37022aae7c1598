#pragma once

#include "generate/planet.hpp"
#include "store/save_batch.hpp"

namespace terrella {

class ServedStore;

/// From a save that may have been made. Give the store that very batch again, and it finds out.
class SaveInDoubt : public Error {
 public:
  using Error::Error;
};

/// Where a world is kept. Every member throws an Error that names the world and the cause.
///
/// It is thread-safe, but for one `save` at a time. A store that was opened only to read sees the world as it
/// was at that moment, whatever a writer does later.
class WorldStore : public EditArchive {
 public:
  /// A line for each.
  using Faults = std::vector<std::string>;
  using PieceVisitor = std::function<void(const ChunkKey&, std::span<const std::uint8_t>)>;

  virtual const Planet& planet() const = 0;
  virtual int format_version() const = 0;
  /// Null unless it is remote, and open for writing.
  virtual ServedStore* served() { return nullptr; }
  virtual EditTotals load_edit_totals() = 0;
  /// Nothing if it has left the history.
  virtual std::optional<Stroke> load_stroke(std::int64_t number) = 0;
  virtual std::optional<PlayerRecord> load_player(const std::string& name) = 0;
  virtual Palette load_palette() = 0;
  virtual std::map<std::string, std::string> load_notes() = 0;
  virtual std::vector<LayerTotals> load_layers() = 0;
  /// `area` is of the `area_level`.
  virtual void load_pieces(const std::string& layer, const ChunkKey& area, const PieceVisitor& visit) = 0;
  /// Empty if there is none.
  virtual Bytes load_record(const std::string& name) = 0;
  virtual std::vector<std::string> list_records(const std::string& prefix) = 0;
  /// Whether it holds where anyone left off.
  virtual bool has_players() = 0;
  // These two are for the writer alone.
  /// Of an author's entries since a time, if there are any.
  virtual std::optional<JournalSpan> find_journal_span(const std::string& author, std::int64_t since) = 0;
  /// The first entry whose id is at least `from`.
  virtual std::optional<JournalEntry> load_journal_entry(std::int64_t from) = 0;

  /// Returns once the batch is durable.
  virtual void save(const SaveBatch& batch) = 0;

  /// While `work` runs, every read sees the world as of one save.
  virtual void read_consistently(const std::function<void()>& work) = 0;
  // Each of these reads all of one part, adds its faults, and hands what is sound to any visitor.
  /// Whatever belongs to no layer.
  virtual void verify_container(Faults& faults) = 0;
  virtual void verify_chunks(Faults& faults, const std::function<void(const EditRecord&)>& visit) = 0;
  virtual void verify_strokes(Faults& faults) = 0;
  virtual void verify_journal(Faults& faults) = 0;
  virtual void verify_records(Faults& faults) = 0;
  virtual void verify_pieces(const std::string& layer, Faults& faults, const PieceVisitor& visit) = 0;
};

/// Names a chunk in a message.
std::string describe(const ChunkKey& key);
/// Names a piece.
std::string describe(const std::string& layer, const ChunkKey& key);

}  // namespace terrella
