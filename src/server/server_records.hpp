#pragma once

#include <set>

#include "world/layers/small_layers.hpp"

namespace terrella {

/// What a server knows of one key.
struct Account {
  std::string key;   ///< Its fingerprint.
  std::string name;  ///< Empty until it has joined.
  bool is_allowed = false;
  bool is_operator = false;
  bool is_banned = false;
  std::string banned_address;

  bool operator==(const Account&) const = default;
};

/// Keeps a name for someone who has yet to join, and who will prove it with a code.
struct Invitation {
  std::string digest;  ///< Of the code.
  bool is_allowed = false;
  bool is_operator = false;

  /// Sets the digest, and returns the code.
  std::string renew();
  /// Letter case, hyphens and spaces do not count.
  bool takes(std::string_view code) const;
};

/// Places that only operators may change, by name.
using ProtectedPlaces = std::map<std::string, Sphere>;

/// Accounts, invitations, protected regions and the time of day, kept among a world's notes.
class ServerRecords {
 public:
  /// Throws an Error if a note is malformed.
  explicit ServerRecords(NoteLayer& notes);

  /// Blank but for its key, if it is unknown.
  Account account(const std::string& key) const;
  /// In any letter case.
  std::optional<Account> account_named(std::string_view name) const;
  bool is_banned(const std::string& address) const { return banned_addresses_.contains(address); }
  void store(const Account& account);

  /// For a name in any letter case.
  std::optional<Invitation> invitation(std::string_view name) const;
  /// Nothing withdraws it.
  void invite(std::string_view name, const std::optional<Invitation>& invitation);
  /// An account as it would be with any invitation that there is for a name.
  Account invited(Account account, std::string_view name) const;

  const ProtectedPlaces& regions() const { return notes_.regions(); }
  /// Nothing lifts the protection.
  void protect(const std::string& name, const std::optional<Sphere>& region) { notes_.protect(name, region); }
  /// The name of a region that touches a sphere.
  std::optional<std::string> region_at(const Sphere& sphere) const;

  std::optional<double> sun_longitude() const { return sun_longitude_; }
  void store_sun(double longitude);

  /// Takes on a sound note, such as one that another server has saved.
  void read_note(const std::string& name, const std::string& text);

 private:
  void index(const Account& account);

  NoteLayer& notes_;
  std::map<std::string, Account> accounts_;
  std::map<std::string, std::string> keys_by_name_;
  std::multiset<std::string> banned_addresses_;
  std::map<std::string, Invitation> invitations_;
  std::optional<double> sun_longitude_;
};

}  // namespace terrella
