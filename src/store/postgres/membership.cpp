#include "store/postgres/membership.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "store/postgres/postgres_schema.hpp"
#include "store/postgres/postgres_writer.hpp"
#include "store/sql/row_reading.hpp"
#include "store/sql/sql_store.hpp"

namespace terrella {
namespace {

// In the table of changes, in place of a region.
constexpr std::int64_t common_rows = -1;

// Reads a world through a connection that is someone else's.
class LentReader final : public SqlStore {
 public:
  explicit LentReader(Database& database) : SqlStore({}, 2), database_(database) {}
  void save(const SaveBatch& /*batch*/) override {}

 private:
  Database& reader() override { return database_; }

  Database& database_;
};

bool gives_true(Query row) { return row.next() && row.integer(0) != 0; }

}  // namespace

Membership::Membership(const std::string& url, bool shares) : shares_(shares), database_(url) {
  migrate_postgres_world(database_);
  if (shares) {
    database_.run("SELECT pg_advisory_lock(?::integer, current_schema::regnamespace::oid::integer)",
                  int(WorldLock::starting));
    is_starting_ = true;
  }
  join();
  database_.on_connect = [this] {
    since_failure_.emplace();
    if (is_starting_) throw database_.error("the connection to the database was lost while the server started");
    take_writing_lock();
  };
  if (shares) begin_serving();
}

Membership::~Membership() {
  try {
    database_.patience = 2;
    database_.run("DELETE FROM writers WHERE id = ?", number_);
    database_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its lease will end by itself.
  }
}

// A writer that stalls within a save is cut off, or it would hold up all the others.
void Membership::take_writing_lock() {
  database_.run("SET idle_in_transaction_session_timeout = '4s'");
  // The lock of one that has just been killed may take a moment to go.
  for (const Stopwatch waited;; database_.run("SELECT pg_sleep(0.05)")) {
    if (gives_true(database_.query(
            shares_ ? "SELECT pg_try_advisory_lock_shared(?::integer, current_schema::regnamespace::oid::integer)"
                    : "SELECT pg_try_advisory_lock(?::integer, current_schema::regnamespace::oid::integer)",
            int(WorldLock::writing))))
      return;
    if (waited.seconds() > 1)
      throw database_.error(shares_ ? "is in use by a program that does not share it; stop that first"
                                    : "is in use by another program or by a fleet; stop that first");
  }
}

void Membership::join() {
  // Just after the database has started, the servers of a fleet may be alive and not yet back.
  const bool is_deserted = gives_true(database_.query(
      "SELECT now() - pg_postmaster_start_time() > make_interval(secs => ?) AND NOT EXISTS (SELECT FROM pg_locks "
      "WHERE locktype = 'advisory' AND classid::bigint = ? AND objid = current_schema::regnamespace "
      "AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))",
      lease_seconds, int(WorldLock::writing)));
  take_writing_lock();
  database_.run("DELETE FROM writers WHERE ? = 1 OR NOT shares OR address IS NULL", is_deserted || !shares_);
  started_alone_ = !database_.query("SELECT FROM writers").next();
  Query made = database_.query(
      "INSERT INTO writers (shares, expires) VALUES (? = 1, now() + interval '10 minutes') RETURNING id", shares_);
  made.next();
  number_ = made.integer(0);
}

void Membership::begin_serving() {
  const std::scoped_lock lock(mutex_);
  if (has_served_) throw UsageError("a world that is shared has one Server; open it again for another");
  if (copy_) return;
  try {
    database_.begin_snapshot();
    LentReader stored(database_);
    copy_ =
        std::make_unique<LocalCopy>(database_, stored.load_edit_totals(), stored.load_layers(), stored.load_notes());
    Query latest = database_.query("SELECT max(revision) FROM changes");
    latest.next();
    seen_ = latest.integer(0);
    database_.end_snapshot();
  } catch (const Error&) {
    copy_.reset();
    database_.roll_back();
    throw;
  }
  ready_copy_ = copy_.get();
}

void Membership::end_serving() {
  const std::scoped_lock lock(mutex_);
  has_served_ = shares_;
  if (shares_) return;
  ready_copy_ = nullptr;
  retired_copy_ = std::move(copy_);
  guests_.clear();
}

std::string Membership::fleet_key(const std::function<std::string()>& own) {
  const std::scoped_lock lock(mutex_);
  if (Query row = database_.query("SELECT pem FROM fleet_key"); row.next()) return std::string(row.text(0));
  std::string key = own();
  database_.run("INSERT INTO fleet_key VALUES (0, ?)", key);
  database_.finish();
  return key;
}

void Membership::open_doors(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  database_.run("UPDATE writers SET address = ?, expires = now() + make_interval(secs => ?) WHERE id = ?", address,
                lease_seconds, number_);
  if (std::exchange(is_starting_, false))
    database_.run("SELECT pg_advisory_unlock(?::integer, current_schema::regnamespace::oid::integer)",
                  int(WorldLock::starting));
  database_.finish();
  database_.patience = 10;
}

Query Membership::begin_fenced() {
  database_.run("BEGIN");
  return database_.query("SELECT saves FROM writers WHERE id = ? FOR NO KEY UPDATE", number_);
}

bool Membership::was_saved(Query& fence) {
  if (!fence.next())
    throw database_.error("another program has taken this one's place, so its latest changes cannot be saved");
  return fence.integer(0) > saves_;
}

// The fleet's changes must be read in order, so this comes before anything else on the connection.
void Membership::settle_doubt() {
  if (!in_doubt_) return;
  Query fence = begin_fenced();
  database_.commit();
  Written written = std::move(*in_doubt_);
  in_doubt_.reset();
  was_doubt_saved_ = was_saved(fence);
  if (was_doubt_saved_) note_saved(std::move(written));
}

void Membership::save(const SaveBatch& batch) {
  const std::scoped_lock lock(mutex_);
  try {
    settle_doubt();
    if (std::exchange(was_doubt_saved_, false)) return;
    Query fence = begin_fenced();
    Written& written = in_doubt_.emplace(write(batch, fence));
    database_.run("UPDATE writers SET saves = saves + 1 WHERE id = ?", number_);
    database_.commit();
    note_saved(std::move(written));
    in_doubt_.reset();
  } catch (const std::exception& failure) {
    database_.roll_back();
    since_failure_.emplace();
    if (in_doubt_) throw SaveInDoubt(failure.what());
    throw;
  }
}

Membership::Written Membership::write(const SaveBatch& batch, Query& fence) {
  PostgresWriter writer(database_, copy_.get());
  writer.write(batch);
  if (!shares_) {
    was_saved(fence);
    writer.finish();
    return {std::move(writer.written), std::move(writer.players)};
  }

  // From here to the commit, the fleet's saves take turns.
  Query state = database_.query("SELECT * FROM state FOR UPDATE");
  Query changes = ask_for_changes({});
  was_saved(fence);
  const std::optional<EditTotals> totals = state.next() ? totals_in(state) : std::nullopt;
  if (!totals) throw database_.error("its record of edits is damaged; restore the world from a backup");
  follow(changes);
  writer.merge(batch, *totals);
  writer.finish();
  const auto log = [this](std::int64_t region, const Bytes& data) {
    database_.run("INSERT INTO changes VALUES (?, ?, ?)", seen_ + 1, region, data);
  };
  log(common_rows, to_bytes(writer.written.common));
  for (const auto& [region, rows] : writer.written.regions) log(number_of(region), to_bytes(rows));
  return {std::move(writer.written), std::move(writer.players)};
}

void Membership::note_saved(Written written) {
  ++saves_;
  if (!copy_) return;
  if (shares_) ++seen_;
  copy_->apply(written.players);
  copy_->apply(std::move(written.news));
}

Query Membership::ask_for_changes(std::vector<ChunkKey> regions) {
  std::ranges::copy(copy_->regions(), std::back_inserter(regions));
  std::vector<std::int64_t> numbers = {common_rows};
  std::ranges::transform(regions, std::back_inserter(numbers), number_of);
  return database_.query(
      "SELECT * FROM changes WHERE revision > ? AND region IN (SELECT unnest(?::text::bigint[])) "
      "ORDER BY revision, region DESC",
      seen_, fmt::format("{{{}}}", fmt::join(numbers, ",")));
}

// Each revision ends with its common rows.
void Membership::follow(Query& changes) {
  const auto decoded = [this]<typename Rows>(std::optional<Rows> rows) {
    if (!rows) throw database_.error("another server of its fleet is too new for this one; upgrade it");
    return std::move(*rows);
  };
  for (News news; changes.next();) {
    if (changes.integer(1) != common_rows) {
      news.regions[region_numbered(changes.integer(1))] = decoded(from_bytes<RegionRows>(changes.blob(2)));
      continue;
    }
    news.common = decoded(from_bytes<CommonRows>(changes.blob(2)));
    copy_->apply(std::exchange(news, {}));
    seen_ = changes.integer(0);
  }
}

}  // namespace terrella
