// A round with the fleet: leases on regions and on players, and who else is there.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "store/postgres/membership.hpp"
#include "store/postgres/postgres_schema.hpp"
#include "store/sql/row_reading.hpp"

namespace terrella {
namespace {

constexpr double renewal_seconds = 0.5;
// One that has been silent for this long is sent no players.
constexpr double silence_seconds = 2.5;

// As PostgreSQL reads an array. They are in order, so that two servers never lock them crosswise.
std::string array_of(const std::set<ChunkKey>& regions) {
  std::vector<std::int64_t> numbers(regions.size());
  std::ranges::transform(regions, numbers.begin(), number_of);
  return fmt::format("{{{}}}", fmt::join(numbers, ","));
}

Query ask_for_members(Database& database) {
  return database.query(
      "SELECT id, address, players, (SELECT count(*) FROM leases WHERE writer = id), "
      "expires > now() + make_interval(secs => ?), status, expires > now() "
      "FROM writers WHERE address IS NOT NULL ORDER BY id",
      ServedStore::lease_seconds - silence_seconds);
}

FleetMember member_in(const Query& row) {
  return {row.integer(0),      std::string(row.text(1)), int(row.integer(2)),
          int(row.integer(3)), row.integer(4) != 0,      {row.blob(5).begin(), row.blob(5).end()}};
}

// Unless they are another server's.
Query claim_guest(Database& database, const std::string& key, std::int64_t writer) {
  database.run(
      "INSERT INTO guests VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET writer = excluded.writer "
      "WHERE guests.writer IS NULL",
      key, writer);
  return database.query("SELECT writer, baggage FROM guests WHERE key = ?", key);
}

// Asks for all that is the player's in the same round trip.
struct GuestClaim {
  GuestClaim(Database& database, const std::string& key, std::int64_t writer)
      : seat(claim_guest(database, key, writer)), place(database.query("SELECT * FROM players WHERE name = ?", key)) {
    for (const std::string_view prefix : player_record_prefixes) {
      const std::string name = std::string(prefix) + key;
      records.emplace(name, database.query("SELECT * FROM records WHERE name = ?", name));
    }
  }

  PlayerRows rows() {
    PlayerRows found = {place.next() ? player_in(place) : std::nullopt};
    for (auto& [name, row] : records) {
      if (!row.next()) {
        found.records[name] = {};
      } else if (holds_sound_record(row)) {
        found.records[name] = {row.blob(2).begin(), row.blob(2).end()};
      }
    }
    return found;
  }

  Query seat;
  Query place;
  std::map<std::string, Query> records;
};

}  // namespace

FleetFindings Membership::confer(const FleetWishes& wishes) {
  const std::scoped_lock lock(mutex_);
  try {
    // Whatever else it did would fail, for want of its row.
    if (since_failure_ && since_failure_->seconds() < lease_seconds &&
        !database_.query("SELECT FROM writers WHERE id = ?", number_).next())
      return {.is_expelled = true};
    settle_doubt();
    return round(wishes);
  } catch (const Error&) {
    database_.roll_back();
    since_failure_.emplace();
    since_renewal_.reset();
    claims_.reset();
    leases_.clear();
    throw;
  }
}

void Membership::renew_lease(const FleetWishes& wishes) {
  since_renewal_.emplace();
  const double fresh = lease_seconds - silence_seconds;
  database_.run(
      "UPDATE writers SET expires = now() + make_interval(secs => ?), seen = ?, players = ?, status = ?, "
      "steady_since = CASE WHEN expires > now() + make_interval(secs => ?) THEN steady_since ELSE now() END WHERE id = "
      "?",
      lease_seconds, seen_, wishes.players, wishes.status, fresh, number_);
  if (!shares_) return;
  // Only one that has itself been heard throughout a whole lease can tell that it was not the database that was away.
  database_.run(
      "DELETE FROM writers WHERE id IN (SELECT id FROM writers WHERE expires < now() FOR UPDATE SKIP LOCKED) "
      "AND EXISTS (SELECT FROM writers WHERE id = ? AND expires > now() + make_interval(secs => ?) "
      "AND steady_since < now() - make_interval(secs => ?))",
      number_, fresh, lease_seconds);
  // The oldest tidies up. The latest change stays, since the next is numbered after it.
  database_.run(
      "DELETE FROM changes WHERE revision < (SELECT min(seen) FROM writers) AND ? = (SELECT min(id) FROM writers)",
      number_);
  database_.run(
      "DELETE FROM guests WHERE writer IS NULL AND left_at < now() - interval '30 seconds' "
      "AND ? = (SELECT min(id) FROM writers)",
      number_);
}

// Only those that have changed, unless a failure has left it unknown which have.
void Membership::write_claims(const std::map<ChunkKey, int>& claims) {
  if (!claims_) database_.run("DELETE FROM claims WHERE writer = ?", number_);
  const std::map<ChunkKey, int> were = std::exchange(claims_, claims).value_or(std::map<ChunkKey, int>());
  std::set<ChunkKey> gone;
  std::set<ChunkKey> added;
  std::vector<int> weights;
  for (const auto& [region, weight] : were) {
    if (const auto now = claims.find(region); now == claims.end() || now->second != weight) gone.insert(region);
  }
  for (const auto& [region, weight] : claims) {
    if (were.contains(region) && !gone.contains(region)) continue;
    added.insert(region);
    weights.push_back(weight);
  }
  if (!gone.empty())
    database_.run("DELETE FROM claims WHERE writer = ? AND region = ANY(?::text::bigint[])", number_, array_of(gone));
  if (!added.empty())
    database_.run("INSERT INTO claims SELECT unnest(?::text::bigint[]), ?, unnest(?::text::integer[])", array_of(added),
                  number_, fmt::format("{{{}}}", fmt::join(weights, ",")));
}

void Membership::state_claims(const FleetWishes& wishes, const std::set<ChunkKey>& needed) {
  std::set<ChunkKey> lacking;
  for (const auto& [region, weight] : wishes.claims) {
    if (!leases_.contains(region)) lacking.insert(region);
  }
  if (claims_ != wishes.claims || !std::ranges::includes(needed, leases_) || !wishes.leaving.empty())
    release(wishes, needed);
  if (!lacking.empty())
    database_.run("INSERT INTO leases SELECT unnest(?::text::bigint[]), ? ON CONFLICT DO NOTHING", array_of(lacking),
                  number_);
}

// It is one transaction, so whoever finds a player free finds their land free too.
void Membership::release(const FleetWishes& wishes, const std::set<ChunkKey>& needed) {
  database_.run("BEGIN");
  write_claims(wishes.claims);
  if (!std::ranges::includes(needed, leases_))
    database_.run("DELETE FROM leases WHERE writer = ? AND region NOT IN (SELECT unnest(?::text::bigint[]))", number_,
                  array_of(needed));
  for (const auto& [key, baggage] : wishes.leaving) {
    database_.run("UPDATE guests SET writer = NULL, baggage = ?, left_at = now() WHERE key = ? AND writer = ?", baggage,
                  key, number_);
    copy_->keep_player(key, std::nullopt);
    guests_.erase(key);
  }
  database_.run("COMMIT");
}

FleetFindings Membership::round(const FleetWishes& wishes) {
  std::set<ChunkKey> needed = wishes.kept;
  for (const auto& [region, weight] : wishes.claims) needed.insert(region);

  Query own_row = database_.query("SELECT FROM writers WHERE id = ?", number_);
  std::optional<Query> members;
  if (wishes.is_urgent || !since_renewal_ || since_renewal_->seconds() >= renewal_seconds) {
    renew_lease(wishes);
    members = ask_for_members(database_);
  }
  state_claims(wishes, needed);
  std::map<std::string, GuestClaim> arrivals;
  for (const std::string& key : wishes.guests) {
    if (!guests_.contains(key)) arrivals.try_emplace(key, database_, key, number_);
  }
  Query leases = database_.query("SELECT region FROM leases WHERE writer = ?", number_);
  Query rivals =
      database_.query("SELECT * FROM claims WHERE region IN (SELECT unnest(?::text::bigint[])) AND writer <> ?",
                      array_of(needed), number_);
  // This comes after the leases, so it has all that their last holders saved.
  Query changes = ask_for_changes({needed.begin(), needed.end()});

  if (!own_row.next()) return {.is_expelled = true};
  FleetFindings found;
  if (members) {
    std::vector<FleetMember>& list = found.members.emplace();
    while (members->next()) list.push_back(member_in(*members));
  }
  while (leases.next()) found.leases.insert(region_numbered(leases.integer(0)));
  leases_ = found.leases;
  while (rivals.next())
    found.rivals.insert({region_numbered(rivals.integer(0)), {rivals.integer(1), int(rivals.integer(2))}});
  follow(changes);
  copy_->fetch(database_, needed);
  for (auto& [key, claim] : arrivals) {
    if (!claim.seat.next()) continue;
    found.seats[key] = {claim.seat.integer(0), {claim.seat.blob(1).begin(), claim.seat.blob(1).end()}};
    if (claim.seat.integer(0) != number_) continue;
    copy_->keep_player(key, claim.rows());
    guests_.insert(key);
  }
  return found;
}

std::vector<FleetMember> list_fleet(const std::string& url) {
  const std::unique_ptr<PostgresDatabase> database = connect_to_postgres_world(url);
  std::vector<FleetMember> members;
  if (schema_version_of(*database) < 2) return members;
  for (Query row = ask_for_members(*database); row.next();) {
    if (row.integer(6) != 0) members.push_back(member_in(row));
  }
  return members;
}

}  // namespace terrella
