// A histogram of latencies from 1 µs to an hour, each known to within 1%, in fixed memory.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

#include <boost/histogram/axis/regular.hpp>
#include <boost/histogram/histogram.hpp>
#include <boost/histogram/storage_adaptor.hpp>

namespace ttt::load {

class Latencies {
 public:
  Latencies();

  void add(std::chrono::duration<double, std::micro> latency, std::uint64_t times = 1);
  void add(const Latencies& other);
  void clear();

  // Those that are not empty, each as its upper bound in microseconds and its count.
  using Bins = std::vector<std::pair<double, std::uint64_t>>;
  Bins bins() const;
  void add(const Bins& bins, double max_us);

  std::uint64_t count() const { return count_; }
  double max_us() const { return max_us_; }

  // Never below the true figure. 0 if there are none.
  double quantile_us(double fraction) const;

 private:
  using Axis = boost::histogram::axis::regular<double, boost::histogram::axis::transform::log,
                                               boost::histogram::axis::null_type,
                                               boost::histogram::axis::option::none_t>;

  boost::histogram::histogram<std::tuple<Axis>, boost::histogram::dense_storage<std::uint64_t>>
      histogram_;
  std::uint64_t count_ = 0;
  double max_us_ = 0;
};

// The things that are timed apart.
enum class Timing : std::uint8_t { kMove, kSpectator, kConnect, kOpen, kResume, kList };

inline constexpr auto kTimings =
    std::to_array<std::pair<Timing, const char*>>({{Timing::kMove, "move"},
                                                   {Timing::kSpectator, "spectator"},
                                                   {Timing::kConnect, "connect"},
                                                   {Timing::kOpen, "open"},
                                                   {Timing::kResume, "resume"},
                                                   {Timing::kList, "list"}});

inline constexpr auto kPercentiles = std::to_array<std::pair<const char*, double>>(
    {{"p50", 0.5}, {"p95", 0.95}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1.0}});

class Timings {
 public:
  Latencies& operator[](Timing timing) { return all_[static_cast<std::size_t>(timing)]; }
  const Latencies& operator[](Timing timing) const {
    return all_[static_cast<std::size_t>(timing)];
  }

 private:
  std::array<Latencies, kTimings.size()> all_;
};

}  // namespace ttt::load
