// What work costs, as the time that it takes a core of about 3 GHz. The logic reads no clock, so it
// counts what it does instead, and the same requests always cost the same.
#pragma once

#include <chrono>
#include <cstdint>

namespace ttt::server {

using Cost = std::chrono::nanoseconds;

namespace price {

inline constexpr Cost kConnection{80'000};
inline constexpr Cost kTlsHandshake{800'000};
inline constexpr Cost kHttpRequest{50'000};
inline constexpr Cost kRead{4'000};
inline constexpr Cost kWrite{10'000};
inline constexpr Cost kByteRead{60};  // Unusual JSON is slow to parse.
inline constexpr Cost kByteWritten{4};

inline constexpr Cost kFrame{2'000};
inline constexpr Cost kMove{20'000};  // With its commit, and a short step.
inline constexpr Cost kOpening{50'000};
inline constexpr Cost kQuestion{60'000};
inline constexpr Cost kByteOfAnswer{40};  // Covers reading the rows that went into the answer.
inline constexpr Cost kFetch{10'000};
inline constexpr Cost kDelivery{200};  // One update to one viewer.

inline constexpr Cost kInstruction{2};
inline constexpr Cost kTracedInstruction{25};
inline constexpr Cost kProbedInstruction{10};
inline constexpr Cost kKeyLoaded{1'000};
inline constexpr Cost kItemRead{2'000};
inline constexpr Cost kItemWritten{30'000};
inline constexpr Cost kEntrantRanked{60};
inline constexpr Cost kByteOfBoard{40};  // Reading the display, for a program in a seat.

inline constexpr Cost kUpload{5'000'000};
inline constexpr Cost kByteAssembled{300};

// For a list.
inline constexpr Cost kMatchPassedOver{100};  // In memory, by its terms alone.
inline constexpr Cost kRowPassedOver{1'000};
inline constexpr Cost kMatchChecked{1'500};
inline constexpr Cost kStoreSearch{1'000'000};

// The most that one address may spend in one turn of a thread. Its further work waits until the
// thread has looked at every socket again.
inline constexpr Cost kMostInATurn{200'000};

// The cost of `count` things at the price `each`.
inline Cost of(std::uint64_t count, Cost each) {
  return each * static_cast<Cost::rep>(count);
}

}  // namespace price
}  // namespace ttt::server
