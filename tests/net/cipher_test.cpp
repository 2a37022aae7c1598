#include "net/transport/cipher.hpp"

#include <sys/stat.h>

#include "net/transport/address.hpp"
#include "net/transport/identity.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

using Verdict = Cipher::Verdict;

struct CipherPair {
  Verdict open(Channel channel, const Bytes& sealed) { return to.open(channel, sealed, opened); }

  Cipher from{{1}, {2}};
  Cipher to{{2}, {1}};
  Bytes opened;
};

TEST(Cipher, OpensAMessageOnceOnItsOwnChannelAndUnchanged) {
  CipherPair pair;
  const Bytes message = {9, 8, 7};
  const Bytes sealed = pair.from.seal(Channel::events, message);
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    Bytes bent = sealed;
    bent[i] ^= 1;
    EXPECT_TRUE(pair.open(Channel::events, bent) == Verdict::forged);
    EXPECT_TRUE(pair.open(Channel::events, {sealed.begin(), sealed.begin() + std::ptrdiff_t(i)}) == Verdict::forged);
  }
  EXPECT_TRUE(pair.open(Channel::bulk, sealed) == Verdict::forged);
  EXPECT_TRUE(pair.from.open(Channel::events, sealed, pair.opened) == Verdict::forged);
  EXPECT_TRUE(pair.open(Channel::events, sealed) == Verdict::fresh);
  EXPECT_EQ(pair.opened, message);
  EXPECT_TRUE(pair.open(Channel::events, sealed) == Verdict::replayed);
  EXPECT_TRUE(pair.open(Channel::events, pair.from.seal(Channel::events, {})) == Verdict::fresh);
}

TEST(Cipher, TakesUnreliableMessagesOutOfOrderWithinItsWindow) {
  CipherPair pair;
  std::vector<Bytes> sealed(100);
  for (Bytes& message : sealed) message = pair.from.seal(Channel::states, Bytes{1});
  for (const std::size_t i : {5U, 3U, 99U, 36U, 98U})
    EXPECT_TRUE(pair.open(Channel::states, sealed[i]) == Verdict::fresh) << i;
  for (const std::size_t i : {99U, 36U}) EXPECT_TRUE(pair.open(Channel::states, sealed[i]) == Verdict::replayed) << i;
  for (const std::size_t i : {35U, 5U}) EXPECT_TRUE(pair.open(Channel::states, sealed[i]) == Verdict::late) << i;
}

TEST(Identity, IsMadeOnceAndKeptPrivate) {
  const ScratchFolder folder;
  const std::string fingerprint = Identity::load_or_create(folder / "new/a.key").fingerprint();
  EXPECT_TRUE(is_fingerprint(fingerprint));
  EXPECT_EQ(Identity::load_or_create(folder / "new/a.key").fingerprint(), fingerprint);
  EXPECT_NE(Identity::load_or_create(folder / "new/b.key").fingerprint(), fingerprint);
  struct stat status{};
  stat((folder / "new/a.key").c_str(), &status);
  EXPECT_EQ(status.st_mode & 0777, 0600U);
  EXPECT_TRUE(
      fails_with("bad.key: is not an Ed25519", [&] { Identity::load_or_create(folder.write("bad.key", "hello")); }));
}

TEST(Endpoints, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(Endpoint::parse("x", " Play.Example.ORG ", 7).text(), "play.example.org:7");
  EXPECT_EQ(Endpoint::parse("x", "192.0.2.1:80", 7).text(), "192.0.2.1:80");
  for (const char* text : {"", ":80", "a:0", "a:65536", "a:b", "a b", "[::1]:80"})
    EXPECT_TRUE(fails_with("--connect", [text] { Endpoint::parse("--connect", text, 7); })) << text;
}

}  // namespace
}  // namespace terrella
