#include "store/sqlite/sqlite_database.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/os/files.hpp"

namespace terrella {
namespace {

// One run of a prepared statement, which it resets when it goes.
class SqliteRows final : public Query::Rows {
 public:
  SqliteRows(const SqliteDatabase& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
  SqliteRows(const SqliteRows&) = delete;
  SqliteRows& operator=(const SqliteRows&) = delete;
  ~SqliteRows() override { sqlite3_reset(statement_); }

  int bind(int index, std::int64_t value) { return sqlite3_bind_int64(statement_, index, value); }
  int bind(int index, double value) { return sqlite3_bind_double(statement_, index, value); }
  // NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast.
  int bind(int index, std::string_view value) {
    return sqlite3_bind_text64(statement_, index, value.empty() ? "" : value.data(), value.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
  int bind(int index, std::span<const std::uint8_t> value) {
    return value.empty() ? sqlite3_bind_zeroblob(statement_, index, 0)
                         : sqlite3_bind_blob64(statement_, index, value.data(), value.size(), SQLITE_TRANSIENT);
  }
  // NOLINTEND(performance-no-int-to-ptr)

  bool next() override {
    errno = 0;
    const int result = sqlite3_step(statement_);
    database_.check(result);
    return result == SQLITE_ROW;
  }
  std::int64_t integer(int column) const override { return sqlite3_column_int64(statement_, column); }
  double real(int column) const override { return sqlite3_column_double(statement_, column); }
  std::span<const std::uint8_t> blob(int column) const override {
    const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
    return {bytes, std::size_t(sqlite3_column_bytes(statement_, column))};
  }

 private:
  const SqliteDatabase& database_;
  sqlite3_stmt* statement_;
};

// PostgreSQL has it under this name, and SQLite has no operator for it.
void int8xor(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  sqlite3_result_int64(context, sqlite3_value_int64(values[0]) ^ sqlite3_value_int64(values[1]));
}

}  // namespace

Query SqliteDatabase::start(const char* sql, std::span<const SqlValue> values, Use use) {
  auto rows = std::make_unique<SqliteRows>(*this, prepare(sql));
  for (std::size_t i = 0; i < values.size(); ++i)
    check(std::visit([&](auto value) { return rows->bind(int(i) + 1, value); }, values[i]));
  if (use == Use::effect) {
    while (rows->next()) {
    }
  }
  return Query(std::move(rows));
}

bool SqliteDatabase::has_table(std::string_view name) {
  return query("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", name).next();
}

void SqliteDatabase::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void SqliteDatabase::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

SqliteDatabase::SqliteDatabase(const std::filesystem::path& path, std::string name, Mode mode)
    : Database(std::move(name)), path_(std::filesystem::absolute(path)) {
  constexpr std::array parameters = {"", "", "?mode=memory", "?immutable=1", "?vfs=unix-none"};
  const std::string uri =
      fmt::format("file://{}{}", absl::StrReplaceAll(path_.string(), {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}}),
                  parameters[std::size_t(mode)]);
  const int access = mode >= Mode::frozen ? SQLITE_OPEN_READONLY
                                          : SQLITE_OPEN_READWRITE | (mode == Mode::open ? 0 : SQLITE_OPEN_CREATE);
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(uri.c_str(), &opened, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(result);
  sqlite3_busy_timeout(opened, 10'000);
  check(sqlite3_create_function(opened, "int8xor", 2, SQLITE_UTF8, nullptr, int8xor, nullptr, nullptr));
  // Triggers and views could run a stranger's SQL, and no world needs them.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  if (mode != Mode::frozen_with_log) return;
  // The log's index is then kept in memory.
  allow_checkpoint(false);
  run_script("PRAGMA locking_mode = EXCLUSIVE");
}

sqlite3_stmt* SqliteDatabase::prepare(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &made, nullptr));
    statement.reset(made);
  }
  return statement.get();
}

void SqliteDatabase::run_script(const std::string& sql) {
  errno = 0;
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void SqliteDatabase::roll_back() { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

sqlite3_file* SqliteDatabase::file() const {
  sqlite3_file* found = nullptr;
  check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&found)));
  return found;
}

void SqliteDatabase::read_raw(std::span<std::uint8_t> start) const {
  const int result = file()->pMethods->xRead(file(), start.data(), int(start.size()), 0);
  if (result != SQLITE_IOERR_SHORT_READ) check(result);
}

bool SqliteDatabase::reserve() {
  if (sqlite3_db_readonly(connection_.get(), "main") != 0) check(SQLITE_READONLY);
  int result = file()->pMethods->xLock(file(), SQLITE_LOCK_SHARED);
  if (result == SQLITE_OK) result = file()->pMethods->xLock(file(), SQLITE_LOCK_RESERVED);
  if (result != SQLITE_BUSY) check(result);
  return result == SQLITE_OK;
}

void SqliteDatabase::allow_checkpoint(bool allowed) {
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, allowed ? 0 : 1, nullptr);
}

void SqliteDatabase::copy_to(SqliteDatabase& target) {
  sqlite3_backup* backup = sqlite3_backup_init(target.connection_.get(), "main", connection_.get(), "main");
  if (backup == nullptr) target.check(sqlite3_errcode(target.connection_.get()));
  const int result = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  target.check(result);
}

// SQLite calls a disk full only when a page cannot be written. A side file that cannot grow, or a sync that finds no
// room, is an I/O error to it, and it often forgets the system's reason.
void SqliteDatabase::fail_in_system(int result) const {
  const int noted = sqlite3_system_errno(connection_.get());
  const int system = noted != 0 ? noted : errno;
  std::error_code unknown;
  if (means_disk_is_full(system) || sqlite3_extended_errcode(connection_.get()) == SQLITE_IOERR_SHMSIZE ||
      ((result & 0xff) == SQLITE_IOERR && std::filesystem::space(path_.parent_path(), unknown).available == 0))
    check(SQLITE_FULL);
  throw error(fmt::format("cannot read or write it: {}", system != 0 ? std::strerror(system) : sqlite3_errstr(result)));
}

void SqliteDatabase::check(int result) const {
  switch (result & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
      return;
    case SQLITE_FULL:
      throw error("the disk is full; free some space");
    case SQLITE_READONLY:
      throw error("cannot write: the file or its folder is read-only");
    case SQLITE_BUSY:
      throw error("another program has it locked");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      fail_in_system(result);
    case SQLITE_NOMEM:
      throw std::bad_alloc();
    default:
      throw error(fmt::format("the file is corrupt ({}); restore it from a backup", sqlite3_errmsg(connection_.get())));
  }
}

}  // namespace terrella
