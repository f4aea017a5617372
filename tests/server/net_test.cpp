#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "net/admission.hpp"
#include "net/proxy_header.hpp"
#include "net/visitor.hpp"
#include "net/waiting_room.hpp"
#include "ttt/address.hpp"

namespace ttt::server {
namespace {

using namespace std::string_literals;

IpAddress ip(std::string_view text) {
  return parse_ip(text).value();
}

TEST(Addresses, TakeNamesAndBothKindsOfNumber) {
  EXPECT_EQ(parse_address("example.org"), (Address{"example.org", 7306}));
  EXPECT_EQ(parse_address("127.0.0.1:0"), (Address{"127.0.0.1", 0}));
  EXPECT_EQ(parse_address("::1"), (Address{"::1", 7306}));
  EXPECT_EQ(to_string(parse_address("[::1]:65535")), "[::1]:65535");
  for (const char* text :
       {"", ":1", "host:", "host:65536", "host:-1", "[::1", "a b", "http://host"}) {
    EXPECT_THROW(parse_address(text), std::invalid_argument) << text;
  }
}

TEST(Networks, CountIpv6BySlash64AndIpv4ByAddress) {
  EXPECT_EQ(network_of(ip("2001:db8::1")), network_of(ip("2001:db8::ffff:2")));
  EXPECT_NE(network_of(ip("2001:db8::1")), network_of(ip("2001:db8:0:1::1")));
  EXPECT_EQ(network_of(ip("192.0.2.1")), network_of(ip("::ffff:192.0.2.1")));
  EXPECT_NE(network_of(ip("192.0.2.1")), network_of(ip("192.0.2.2")));
}

TEST(Networks, HoldExactlyTheirBlocks) {
  const Networks networks({"192.0.2.128/25", "2001:db8::/32", "loopback"});
  for (const char* inside : {"192.0.2.128", "192.0.2.255", "2001:db8:ffff::", "127.9.9.9", "::1"}) {
    EXPECT_TRUE(networks.contains(ip(inside))) << inside;
  }
  for (const char* outside : {"192.0.2.127", "192.0.3.128", "2001:db9::", "::2"}) {
    EXPECT_FALSE(networks.contains(ip(outside))) << outside;
  }
  EXPECT_FALSE(Networks({"none"}).contains(ip("127.0.0.1")));
  for (const char* text : {"192.0.2.0/33", "::/129", "192.0.2.0/", "host"}) {
    EXPECT_THROW(Networks({text}), std::invalid_argument) << text;
  }
}

TEST(Admissions, KeepAReserveBeyondEachLimit) {
  Admission admission({.connections = 100, .connections_per_address = 2}, 1000);
  const Peer peer{.network = 1};
  for (int count = 0; count < 7; ++count) {
    const auto decision = admission.admit(peer);
    EXPECT_EQ(decision.over_limit.has_value(), count >= 2);
    EXPECT_EQ(decision.is_admitted, count < 6);
  }
  for (int count = 0; count < 5; ++count) admission.release(peer);
  EXPECT_FALSE(admission.admit(peer).over_limit);
  for (int count = 2; count < 100; ++count) {
    EXPECT_FALSE(admission.admit({.network = 2, .is_exempt = true}).over_limit);
  }
  EXPECT_EQ(admission.admit({.network = 3}).over_limit, v1::ERROR_CODE_TOO_MANY_CONNECTIONS);
}

// Reads as the listener does, and checks that it stops at the header's last byte.
ProxyHeader read_header(const std::string& header) {
  const std::string stream = header + std::string(200, '!');
  std::size_t size = 0;
  ProxyHeader parsed;
  while ((parsed = parse_proxy_header(stream.substr(0, size))).missing_bytes > 0) {
    size += parsed.missing_bytes;
  }
  EXPECT_TRUE(!parsed.is_valid || size == header.size());
  return parsed;
}

TEST(ProxyHeaders, GiveTheSourceInBothVersions) {
  const std::string binary = "\r\n\r\n\0\r\nQUIT\n"s;
  EXPECT_EQ(read_header("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n").source, ip("192.0.2.1"));
  EXPECT_EQ(read_header("PROXY TCP6 2001:db8::1 ::1 1 2\r\n").source, ip("2001:db8::1"));
  EXPECT_EQ(read_header(binary + "\x21\x11\0\x0F\xC0\0\x02\x01"s + std::string(11, '\0')).source,
            ip("192.0.2.1"));
  EXPECT_EQ(read_header(binary + "\x21\x21\0\x24\x20\x01"s + std::string(34, '\0')).source,
            ip("2001::"));
  for (const std::string& check : {"PROXY UNKNOWN\r\n"s, binary + "\x20\0\0\0"s}) {
    EXPECT_TRUE(read_header(check).is_valid);
    EXPECT_FALSE(read_header(check).source);
  }
  for (const std::string& wrong :
       {"GET / HTTP/1.1"s, "PROXY TCP4 nonsense 1 2\r\n"s, "PROXY endless"s,
        binary + "\x21\x11\0\x01\0"s, binary + "\x21\x11\xFF\xFF"s}) {
    EXPECT_FALSE(read_header(wrong).is_valid) << wrong;
  }
}

TEST(Visitors, AreTheLastForwardedAddressThatIsNoTrustedProxy) {
  const Trust trust{Networks({"loopback", "192.0.2.9"}), Networks({"loopback"}),
                    Networks({"127.0.0.1", "10.0.0.0/8"})};
  const auto identify = [&](const char* source, std::optional<std::string_view> header) {
    const auto [peer, may_read_metrics] = trust.identify(*parse_ip(source), header);
    return format_network_range(peer.network, peer.network) + (peer.is_exempt ? " exempt" : "") +
           (may_read_metrics ? " metrics" : "");
  };
  EXPECT_EQ(identify("127.0.0.1", std::nullopt), "127.0.0.1 exempt metrics");
  EXPECT_EQ(identify("127.0.0.1", "192.0.2.9, 192.0.2.1 ,10.1.1.1"), "192.0.2.1");
  EXPECT_EQ(identify("127.0.0.1", "192.0.2.9:4711"), "192.0.2.9 exempt");
  EXPECT_EQ(identify("10.0.0.1", "[2001:DB8::1]:4711"), "2001:db8::/64");
  EXPECT_EQ(identify("10.0.0.1", "2001:db8::1"), "2001:db8::/64");
  EXPECT_EQ(identify("192.0.2.1", "192.0.2.9"), "192.0.2.1") << "it is no proxy";
  for (const char* header : {"", "127.0.0.1", "192.0.2.9, unknown", ","}) {
    EXPECT_EQ(identify("127.0.0.1", header), "127.0.0.1") << header;
  }
  EXPECT_EQ(identify("127.0.0.2", "192.0.2.9"), "127.0.0.2");
}

TEST(NetworkRanges, AreWrittenAsLimitsCountThem) {
  for (const auto& [given, meant] : {std::pair{"192.0.2.77/24", "192.0.2.0/24"},
                                     {"192.0.2.7", "192.0.2.7"},
                                     {"0.0.0.0/0", "0.0.0.0/0"},
                                     {"2001:db8::7", "2001:db8::/64"},
                                     {"2001:DB8::/32", "2001:db8::/32"},
                                     {"::/0", "::/0"}}) {
    const auto [first, last] = parse_network_range(given);
    EXPECT_EQ(format_network_range(first, last), meant);
  }
}

TEST(WaitingRooms, CloseTheOldestOfAGreedyAddressOrElseTheOldestOfAll) {
  const auto room = std::make_shared<WaitingRoom>(4, 2);
  std::string evicted;
  std::map<char, WaitingRoom::Place> places;
  for (const auto& [name, network] :
       {std::pair{'a', 1}, {'b', 2}, {'c', 2}, {'d', 2}, {'e', 3}, {'f', 4}}) {
    places[name] = room->enter(network, [&evicted, who = name] { evicted += who; });
  }
  places.erase('e');
  room->enter(std::nullopt, [] {});
  EXPECT_EQ(evicted, "ba");
}

}  // namespace
}  // namespace ttt::server
