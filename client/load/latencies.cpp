#include "load/latencies.hpp"

#include <algorithm>
#include <cmath>

namespace ttt::load {
namespace {

constexpr double kLeastUs = 1;
constexpr double kMostUs = 3600e6;
constexpr unsigned kBins = 2300;  // Each is under 1% wider than the last.

}  // namespace

Latencies::Latencies() : histogram_(std::tuple(Axis(kBins, kLeastUs, kMostUs * 1.001)), {}) {}

void Latencies::add(std::chrono::duration<double, std::micro> latency, std::uint64_t times) {
  if (times == 0) return;
  histogram_.at(histogram_.axis().index(std::clamp(latency.count(), kLeastUs, kMostUs))) += times;
  count_ += times;
  max_us_ = std::max(max_us_, latency.count());
}

void Latencies::add(const Latencies& other) {
  histogram_ += other.histogram_;
  count_ += other.count_;
  max_us_ = std::max(max_us_, other.max_us_);
}

Latencies::Bins Latencies::bins() const {
  Bins bins;
  for (int bin = 0; bin < histogram_.axis().size(); ++bin) {
    if (histogram_.at(bin) > 0)
      bins.emplace_back(histogram_.axis().bin(bin).upper(), histogram_.at(bin));
  }
  return bins;
}

void Latencies::add(const Bins& bins, double max_us) {
  constexpr double kToMiddle = 0.995;
  for (const auto& [upper_us, count] : bins) {
    histogram_.at(histogram_.axis().index(std::clamp(upper_us * kToMiddle, kLeastUs, kMostUs))) +=
        count;
    count_ += count;
  }
  max_us_ = std::max(max_us_, max_us);
}

void Latencies::clear() {
  histogram_.reset();
  count_ = 0;
  max_us_ = 0;
}

double Latencies::quantile_us(double fraction) const {
  const auto rank =
      std::max<std::uint64_t>(1, std::llround(std::ceil(fraction * static_cast<double>(count_))));
  std::uint64_t seen = 0;
  for (int bin = 0; bin + 1 < histogram_.axis().size(); ++bin) {
    seen += histogram_.at(bin);
    if (seen >= rank) return std::min(histogram_.axis().bin(bin).upper(), max_us_);
  }
  return max_us_;
}

}  // namespace ttt::load
