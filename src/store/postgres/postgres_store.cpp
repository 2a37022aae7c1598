#include "store/postgres/postgres_store.hpp"

#include <thread>

#include "store/postgres/membership.hpp"
#include "store/postgres/postgres_schema.hpp"
#include "store/sql/planet_tables.hpp"
#include "store/sql/row_reading.hpp"
#include "store/sql/sql_store.hpp"

namespace terrella {
namespace {

// It reads from the local copy whatever that has.
class PostgresStore final : public SqlStore {
 public:
  PostgresStore(std::unique_ptr<PostgresDatabase> reader, const std::string& url, Access access,
                const GeneratorCatalogue& catalogue)
      : SqlStore(planet_of(*reader, read_planet(*reader), catalogue), world_format_version),
        reader_(std::move(reader)) {
    if (access == Access::read) {
      hold_snapshot();
    } else {
      membership_ = std::make_unique<Membership>(url, access == Access::share);
      if (access == Access::share) reader_->patience = 10;
    }
  }

  ServedStore* served() override { return membership_.get(); }

  void save(const SaveBatch& batch) override {
    if (!membership_) throw reader_->error("was opened only to be read");
    membership_->save(batch);
  }

  void read_consistently(const std::function<void()>& work) override {
    const std::scoped_lock turn(reading_);
    checker_ = std::this_thread::get_id();
    const std::shared_ptr<void> at_the_end(nullptr, [this](void*) { checker_ = std::thread::id(); });
    SqlStore::read_consistently(work);
  }

  bool is_at_hand(const ChunkKey& key, bool wanted) override {
    return copy() == nullptr || copy()->is_at_hand(key, wanted);
  }

  // In a fleet, a world begins with the copy's first moment, and the news goes on from there.
  EditTotals load_edit_totals() override { return is_shared() ? copy()->first_totals() : SqlStore::load_edit_totals(); }
  std::vector<LayerTotals> load_layers() override { return is_shared() ? copy()->layers() : SqlStore::load_layers(); }
  std::vector<EditRecord> load_roots(int level) override {
    if (!is_shared()) return SqlStore::load_roots(level);
    std::vector<EditRecord> roots;
    for (const ChunkRow& row : copy()->tops_at(level)) roots.push_back(sound_record(row.key, row));
    if (std::ssize(roots) != copy()->first_totals().roots) throw damage("a chunk of its top level is damaged");
    return roots;
  }

  EditRecord load(const ChunkKey& key) override {
    const std::optional<ChunkRow> row = copy() != nullptr ? copy()->chunk(key) : std::nullopt;
    return row ? sound_record(key, row) : SqlStore::load(key);
  }
  void load_pieces(const std::string& layer, const ChunkKey& area, const PieceVisitor& visit) override {
    if (copy() == nullptr || !copy()->visit_pieces(layer, area, visit)) SqlStore::load_pieces(layer, area, visit);
  }
  std::optional<PlayerRecord> load_player(const std::string& name) override {
    const std::optional<PlayerRows> rows = copy() != nullptr ? copy()->player(name) : std::nullopt;
    return rows ? rows->place : SqlStore::load_player(name);
  }
  std::map<std::string, std::string> load_notes() override {
    return copy() != nullptr ? copy()->notes() : SqlStore::load_notes();
  }
  Bytes load_record(const std::string& name) override {
    std::optional<Bytes> record = copy() != nullptr ? copy()->record(name) : std::nullopt;
    return record ? std::move(*record) : SqlStore::load_record(name);
  }
  std::vector<std::string> list_records(const std::string& prefix) override {
    return copy() != nullptr ? copy()->records_from(prefix) : SqlStore::list_records(prefix);
  }

  // A rollback reads entry after entry, so they are fetched by the page.
  std::optional<JournalEntry> load_journal_entry(std::int64_t from) override {
    const std::scoped_lock turn(reading_);
    const std::int64_t saves = membership_ ? membership_->saves() : 0;
    if (std::exchange(page_.after_saves, saves) != saves || from < page_.from || page_.entries.empty() ||
        from > page_.entries.rbegin()->first) {
      page_ = {saves, from};
      for (Query row = reader_->query("SELECT * FROM journal WHERE id >= ? ORDER BY id LIMIT 256", from); row.next();)
        page_.entries[row.integer(0)] = journal_entry_in(row);
    }
    const auto found = page_.entries.lower_bound(from);
    if (found != page_.entries.end() && !found->second) throw damage("its journal is damaged");
    return found != page_.entries.end() ? found->second : std::nullopt;
  }

 private:
  struct JournalPage {
    std::int64_t after_saves = 0;
    std::int64_t from = 0;
    std::map<std::int64_t, std::optional<JournalEntry>> entries{};
  };

  Database& reader() override { return *reader_; }
  LocalCopy* copy() const {
    return membership_ && checker_.load() != std::this_thread::get_id() ? membership_->copy() : nullptr;
  }
  bool is_shared() const { return copy() != nullptr && membership_->is_shared(); }

  std::unique_ptr<PostgresDatabase> reader_;
  std::unique_ptr<Membership> membership_;
  std::atomic<std::thread::id> checker_;  // A check reads the database itself.
  JournalPage page_;
};

}  // namespace

std::unique_ptr<WorldStore> open_postgres_store(const std::string& url, Access access,
                                                const GeneratorCatalogue& catalogue) {
  return std::make_unique<PostgresStore>(connect_to_postgres_world(url), url, access, catalogue);
}

}  // namespace terrella
