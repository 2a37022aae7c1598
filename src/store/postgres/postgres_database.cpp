#include "store/postgres/postgres_database.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <libpq-fe.h>

#include <algorithm>
#include <bit>

#include "base/os/sockets.hpp"
#include "store/world_address.hpp"

namespace terrella {
namespace {

std::string with_numbered_values(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (const char letter : sql) numbered += letter == '?' ? fmt::format("${}", ++count) : std::string(1, letter);
  return numbered;
}

// All in binary. Text and bytes are alike there, and are left to take the type of their column.
struct BoundValues {
  explicit BoundValues(std::span<const SqlValue> values) : numbers(values.size()), formats(values.size(), 1) {
    for (const SqlValue& value : values) std::visit([this](auto held) { this->add(held); }, value);
  }

  void add(std::int64_t number, Oid type = 20) {
    std::array<char, 8>& bytes = numbers[types.size()] = std::bit_cast<std::array<char, 8>>(number);
    std::ranges::reverse(bytes);
    add(std::string_view(bytes.data(), bytes.size()), type);
  }
  void add(double number) { add(std::bit_cast<std::int64_t>(number), 701); }
  void add(std::span<const std::uint8_t> bytes) {
    add(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }
  void add(std::string_view bytes, Oid type = 0) {
    types.push_back(type);
    starts.push_back(bytes.empty() ? "" : bytes.data());
    sizes.push_back(int(bytes.size()));
  }

  std::vector<std::array<char, 8>> numbers;
  std::vector<int> formats;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> sizes;
};

std::string on_one_line(const char* message) {
  return absl::StrJoin(absl::StrSplit(message, absl::ByAnyChar(" \t\n"), absl::SkipEmpty()), " ");
}

}  // namespace

class PostgresDatabase::PostgresRows final : public Query::Rows {
 public:
  /// With a cursor, the answer has no rows, and they are fetched from that.
  PostgresRows(PostgresDatabase& database, Answer answer, std::string cursor)
      : database_(database), answer_(std::move(answer)), cursor_(std::move(cursor)) {}

  bool next() override {
    database_.wait_for(answer_);
    if (++row_ < PQntuples(result()) || cursor_.empty()) return row_ < PQntuples(result());
    answer_ = database_.send("", "FETCH 512 FROM " + cursor_, {});
    database_.wait_for(answer_);
    row_ = 0;
    return PQntuples(result()) > 0;
  }
  std::int64_t integer(int column) const override {
    const std::span bytes = blob(column);
    std::uint64_t bits = !bytes.empty() && bytes[0] >= 128 ? UINT64_MAX : 0;
    for (const std::uint8_t byte : bytes) bits = bits << 8 | byte;
    return std::int64_t(bits);
  }
  double real(int column) const override { return std::bit_cast<double>(integer(column)); }
  std::span<const std::uint8_t> blob(int column) const override {
    return {reinterpret_cast<const std::uint8_t*>(PQgetvalue(result(), row_, column)),
            std::size_t(PQgetlength(result(), row_, column))};
  }

 private:
  const PGresult* result() const { return answer_->get(); }

  PostgresDatabase& database_;
  Answer answer_;
  std::string cursor_;
  int row_ = -1;
};

PostgresDatabase::PostgresDatabase(const std::string& url)
    : Database(without_passwords(url)), url_("postgresql" + url.substr(url.find(':'))) {
  // libpq's own complaints would quote the password, or the part of it that it took for a host or a port.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfoParse(url_.c_str(), nullptr),
                                                                             PQconninfoFree);
  const std::size_t end_of_user = url.find_first_of("@/", url.find("://") + 3);
  if (!options || (end_of_user != std::string::npos && url.find('@', end_of_user + 1) != std::string::npos)) {
    throw UsageError(error("is not a URL that libpq reads; check its parameters, and write any of @ / % = & within "
                           "one of its parts as %40 %2F %25 %3D %26")
                         .what());
  }
}

void PostgresDatabase::connect() {
  // The URL comes last, so that it can overrule these.
  const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name", "tcp_user_timeout",
                                           "dbname"};
  const std::array<const char*, 5> values = {"10", "terrella", "10000", url_.c_str()};
  connection_ = {PQconnectdbParams(keys.data(), values.data(), 1), PQfinish};
  if (PQstatus(connection_.get()) != CONNECTION_OK) fail_to_connect();
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  if (PQsetnonblocking(connection_.get(), 1) != 0 || PQenterPipelineMode(connection_.get()) != 1) fail_to_connect();
  // Only the first schema on the path is the world's. The server must notice a client that has vanished, or its locks
  // would stay.
  run("SELECT set_config('search_path', coalesce(quote_ident(current_schema), current_setting('search_path')), false), "
      "set_config('default_transaction_isolation', 'read committed', false), set_config('jit', 'off', false), "
      "set_config('tcp_keepalives_idle', '5', false), set_config('tcp_keepalives_interval', '2', false), "
      "set_config('tcp_keepalives_count', '3', false)");
  try {
    if (on_connect) on_connect();
  } catch (const Error&) {
    roll_back();
    throw;
  }
}

void PostgresDatabase::fail(std::string_view cause) {
  connection_.reset();
  prepared_.clear();
  awaited_.clear();
  throw error(cause);
}

void PostgresDatabase::fail_to_connect() {
  fail("cannot reach the database: " + on_one_line(PQerrorMessage(connection_.get())));
}

void PostgresDatabase::begin_snapshot() {
  run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  is_in_snapshot_ = true;
}

void PostgresDatabase::end_snapshot() {
  commit();
  is_in_snapshot_ = false;
}

void PostgresDatabase::roll_back() {
  is_in_snapshot_ = false;
  connection_.reset();
  prepared_.clear();
  awaited_.clear();
}

Query PostgresDatabase::start(const char* sql, std::span<const SqlValue> values, Use use) {
  // One that was closed while it was idle has cost nothing. Its last message comes before its end.
  if (pg_conn* idle = connection_.get();
      idle != nullptr && awaited_.empty() && PQtransactionStatus(idle) == PQTRANS_IDLE) {
    for (int i = 0; i < 2 && connection_; ++i) {
      if (PQconsumeInput(idle) == 0) roll_back();
    }
  }
  if (!connection_ && is_in_snapshot_) fail("the connection to the database was lost; open the world again");
  if (!connection_) connect();
  if (use == Use::many_rows) {
    const std::string cursor = fmt::format("c{}", ++cursors_);
    const Answer declared =
        send("", fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", cursor, with_numbered_values(sql)), values);
    return Query(std::make_unique<PostgresRows>(*this, declared, cursor));
  }
  const auto [statement, is_new] = prepared_.try_emplace(sql, fmt::format("s{}", prepared_.size()));
  const std::string name = statement->second;
  if (is_new) {
    expect(PQsendPrepare(connection_.get(), name.c_str(), with_numbered_values(sql).c_str(), int(values.size()),
                         BoundValues(values).types.data()));
  }
  return Query(std::make_unique<PostgresRows>(*this, send(name, "", values), ""));
}

void PostgresDatabase::run_text(const std::string& sql) {
  if (!connection_) connect();
  send("", sql, {});
}

PostgresDatabase::Answer PostgresDatabase::send(const std::string& name, const std::string& sql,
                                                std::span<const SqlValue> values) {
  constexpr std::size_t most_awaited = 4096;
  const BoundValues bound(values);
  const int count = int(values.size());
  const Answer answer =
      expect(name.empty() ? PQsendQueryParams(connection_.get(), sql.c_str(), count, bound.types.data(),
                                              bound.starts.data(), bound.sizes.data(), bound.formats.data(), 1)
                          : PQsendQueryPrepared(connection_.get(), name.c_str(), count, bound.starts.data(),
                                                bound.sizes.data(), bound.formats.data(), 1));
  if (awaited_.size() > most_awaited) wait_for(Answer(awaited_.front()));
  return answer;
}

// Each statement ends with a sync. The server then counts a client that stalls as idle, and so can end its transaction.
PostgresDatabase::Answer PostgresDatabase::expect(int was_sent) {
  if (was_sent == 0 || PQpipelineSync(connection_.get()) == 0) fail_to_connect();
  while (const int left = PQflush(connection_.get())) left < 0 ? fail_to_connect() : exchange_bytes(true);
  return awaited_.emplace_back(std::make_shared<Answer::element_type>());
}

void PostgresDatabase::exchange_bytes(bool to_write) {
  if (!wait_for_socket(PQsocket(connection_.get()), to_write, patience))
    fail(fmt::format("cannot reach the database: it has not answered for {} seconds", patience));
  if (PQconsumeInput(connection_.get()) == 0) fail_to_connect();
}

std::shared_ptr<pg_result> PostgresDatabase::next_result() {
  while (PQisBusy(connection_.get()) != 0) exchange_bytes(false);
  return {PQgetResult(connection_.get()), PQclear};
}

void PostgresDatabase::wait_for(const Answer& answer) {
  for (; !*answer; awaited_.pop_front()) {
    if (awaited_.empty()) fail("the connection to the database was lost");
    const std::shared_ptr<pg_result> result = next_result();
    if (const ExecStatusType status = PQresultStatus(result.get());
        status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      const char* message = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
      message == nullptr ? fail_to_connect() : fail("the database says: " + on_one_line(message));
    }
    // A null ends a statement's results. Its sync comes next, once any transaction of its own has been committed.
    if (next_result() || PQresultStatus(next_result().get()) != PGRES_PIPELINE_SYNC) fail_to_connect();
    *awaited_.front() = result;
  }
}

void PostgresDatabase::finish() {
  if (!awaited_.empty()) wait_for(Answer(awaited_.back()));
}

}  // namespace terrella
