#include "net/protocol.hpp"

#include <gtest/gtest.h>

#include <entt/entity/entity.hpp>
#include <map>
#include <set>
#include <unordered_map>

namespace terrella {
namespace {

template <typename Message>
void expect_only_whole(const std::vector<Message>& messages, Bytes (*encode)(const Message&),
                       std::optional<Message> (*decode)(std::span<const std::uint8_t>)) {
  ASSERT_EQ(messages.size(), std::variant_size_v<Message>);
  for (const Message& message : messages) {
    Bytes bytes = encode(message);
    EXPECT_TRUE(decode(bytes) == message) << message.index();
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_FALSE(decode(std::span(bytes).first(size))) << message.index();
    bytes.push_back(0);
    EXPECT_FALSE(decode(bytes)) << message.index();
  }
  EXPECT_FALSE(decode(Bytes{std::uint8_t(messages.size())}));
}

// No field has its default value, so one that does not travel comes back different.
TEST(Protocol, EveryMessageComesBackWholeOrNotAtAll) {
  const WireBrush brush = {{Tool::paint, Shape::box, {1, -2, 3e6}, 2.5, Material::gold, 0.5, {}, {1, 2, 3}, 40}};
  const WireKey key = {{3, 2, -70000, 5, 6}};
  const Walker walker = {{4, 5, 6}, 1, 0.25, true, true, true, 2, true};
  const auto entity = entt::entity(77);
  const Placement placement = {{{1, 2, 3}, {0, 1, 0}}, PoseRotation::of(1, 2), walker};
  const Motion motion = {placement.pose,
                         walker,
                         Motion::Dweller{1, 2, 3, 4, true, 5, 6, 7},
                         Motion::Ride{{entity, {1, 2, 3}, 4, true}, placement, {{1, {2}}}},
                         {3, 2, 1}};
  const std::vector<WireSphere> places = {{{1, 2, 3}, 4}};
  expect_only_whole<ClientMessage>({Hello{protocol_version, 1, "game", ~0ULL, "name", "word", "code", true}, Fetch{},
                                    Ready{7}, Inputs{900, 40, {{}, {1, -2, 3, 4, 5, 6, brush, true, 3, entity}}},
                                    Say{"hi"}, Undo{true}, ChunkQuery{true, {key}}, GameMessage{2, {1}}, Watch{places},
                                    ClipboardUse{true, brush}, MapQuery{true}, KeptTools{{1}}},
                                   encode_from_client, decode_from_client);
  expect_only_whole<ServerMessage>(
      {Refusal{"no"}, Welcome{{{"a", "b"}}, "c", 4}, AttachmentPiece{{1, 2}},
       Materials{{{Material(40), {"ice", {1, 2, 3}, 0.125F, 1.5F, Material::slate, true, true}}}},
       Spawned{entity, motion, 3, 4, {{5}}},
       TerrainUpdate{{{key, ChunkChange::Form::brush, 5, {1}, brush}}, 1, 2, 3, "why", true, places},
       EntityUpdate{{entity}, {{entity, {{1, {2}}}, placement, true}}, 9},
       PoseUpdate{
           1, 2, 3, motion, 4, {{entity, {1, 2, 3}, {4, 5, 6}, 7, EntityPose::Stance::flying, {{1, 2, 3, 4}}}}, 5},
       Chat{"a", "b"}, GameMessage{1, {2}}, LayerUpdate{{{3, key, {4}}}},
       LiquidUpdate{{{{true, false}, {{"oil"}}}}, {5}},
       MapReport{{1, 2, 3}, {{"a", {4, 5, 6}}}, std::vector<NamedPlace>{{"b", {7, 8, 9}}}, std::vector{Vec3(1)}},
       FleetReport{{"a:1"}, {"b"}, 2}, Redirect{{"a:1"}}},
      encode_from_server, decode_from_server);
}

TEST(Protocol, AGreetingOfAnotherVersionStillGivesItsNumber) {
  EXPECT_EQ(std::get<Hello>(decode_from_client(Bytes{0, 200, 1, 2, 3}).value_or(Fetch())).protocol, 200);
}

struct Aim {
  std::optional<int> target = 3;
  void fields(auto& visit) { visit(target); }
};

enum Suit { hearts, spades };  // NOLINT(performance-enum-size): as a game may write it.

TEST(Wire, CarriesMapsSetsAndEnums) {
  const std::map<Material, std::set<Suit>> ordered = {{Material::gold, {hearts, spades}}, {Material::dirt, {}}};
  EXPECT_EQ((from_bytes<std::map<Material, std::set<Suit>>>(to_bytes(ordered))), ordered);
  const std::unordered_map<std::string, Tool> hashed = {{"a", Tool::paint}, {"b", Tool::dig}};
  EXPECT_EQ((from_bytes<std::unordered_map<std::string, Tool>>(to_bytes(hashed))), hashed);
  EXPECT_FALSE((from_bytes<std::map<int, int>>(to_bytes(std::uint64_t{1} << 60))));
}

TEST(Wire, RefusesWhatNoWriterWrote) {
  EXPECT_THROW(to_bytes(HUGE_VAL), UsageError);
  EXPECT_FALSE(from_bytes<float>(Bytes(4, 0xff)));
  EXPECT_FALSE(from_bytes<Aim>(to_bytes(Aim{std::nullopt})).value_or(Aim()).target);
  EXPECT_FALSE(from_bytes<bool>(Bytes{2}));
  EXPECT_FALSE(from_bytes<std::uint16_t>(to_bytes(70'000U)));
  EXPECT_FALSE(from_bytes<std::uint64_t>(Bytes(11, 0xff)));
  EXPECT_FALSE(from_bytes<std::vector<std::string>>(to_bytes(std::uint64_t{1} << 60)));
  for (const std::int64_t value : {INT64_MIN, std::int64_t{-1}, std::int64_t{64}, INT64_MAX})
    EXPECT_EQ(from_bytes<std::int64_t>(to_bytes(value)), value);
  EXPECT_EQ(from_bytes<int>(to_bytes(INT32_MIN)), INT32_MIN);
}

}  // namespace
}  // namespace terrella
