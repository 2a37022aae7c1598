#include "store/sqlite/sqlite_store.hpp"

#include <fmt/format.h>

#include "base/os/writer_lock.hpp"
#include "store/sql/sql_store.hpp"
#include "store/sql/sql_writer.hpp"

namespace terrella {
namespace {

class SqliteWriter final : public SqlWriter {
 public:
  explicit SqliteWriter(SqliteDatabase& database) : SqlWriter(database), file_(database) {}

 private:
  void require_layer_tables() override {
    if (!std::exchange(has_layer_tables_, true)) add_layer_tables(file_);
  }
  void require_record_table() override {
    if (!std::exchange(has_record_table_, true)) add_record_table(file_);
  }

  SqliteDatabase& file_;
  bool has_layer_tables_ = false;
  bool has_record_table_ = false;
};

class SqliteStore final : public SqlStore {
 public:
  SqliteStore(const std::filesystem::path& path, Access access, const GeneratorCatalogue& catalogue)
      : SqliteStore(connect_to_world(path), catalogue) {
    reader_.allow_checkpoint(true);
    reader_.run("PRAGMA query_only = ON");
    if (access == Access::read) {
      hold_snapshot();
      return;
    }
    lock_.emplace(path);
    WorldConnection writer = connect_to_world(path);
    if (!writer.database.reserve()) throw WriterLock::refusal(path);
    upgrade_world(writer);
    format_version_ = writer.format_version;
    writer_.emplace(std::move(writer.database)).allow_checkpoint(true);
    writer_->run_script(
        "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -32768;"
        "BEGIN IMMEDIATE; ROLLBACK");
  }

  void save(const SaveBatch& batch) override {
    if (!writer_) throw reader_.error("was opened only to be read");
    try {
      writer_->run("BEGIN IMMEDIATE");
      SqliteWriter(*writer_).write(batch);
      writer_->commit();
    } catch (...) {
      writer_->roll_back();
      throw;
    }
  }

  void verify_container(Faults& faults) override {
    const std::scoped_lock turn(reading_);
    std::ranges::move(find_faults_in_layout(reader_, format_version_), std::back_inserter(faults));
    for (Query row = reader_.query("PRAGMA integrity_check(5)"); row.next();) {
      if (row.text(0) != "ok") faults.push_back(fmt::format("the database is corrupt ({})", row.text(0)));
    }
    SqlStore::verify_container(faults);
  }

 private:
  SqliteStore(WorldConnection connection, const GeneratorCatalogue& catalogue)
      : SqlStore(planet_of(connection.database, std::move(connection.planet), catalogue), connection.format_version),
        reader_(std::move(connection.database)) {}

  Database& reader() override { return reader_; }

  std::optional<WriterLock> lock_;  // First, so that it is held until both connections have closed.
  std::optional<SqliteDatabase> writer_;
  SqliteDatabase reader_;
};

}  // namespace

std::unique_ptr<WorldStore> open_sqlite_store(const std::filesystem::path& path, Access access,
                                              const GeneratorCatalogue& catalogue) {
  return std::make_unique<SqliteStore>(path, access, catalogue);
}

}  // namespace terrella
