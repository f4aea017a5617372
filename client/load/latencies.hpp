// A histogram of latencies from 1 µs to an hour, each known to within 1%, in fixed memory.
#pragma once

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

  void add(std::chrono::duration<double, std::micro> latency);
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

}  // namespace ttt::load
