// The log, as the parts of the server see it. Where its lines go is up to whoever makes it.
#pragma once

#include <functional>
#include <string_view>

#include <fmt/format.h>

namespace ttt::server {

class Log {
 public:
  enum class Level { kDebug, kInfo, kWarn, kError, kOff };
  using Sink = std::function<void(Level, std::string_view)>;  // Called on any thread.

  Log() = default;  // Drops every line.
  Log(Level least, Sink sink) : least_(least), sink_(std::move(sink)) {}

  template <typename... Values>
  void write(Level level, fmt::format_string<Values...> text, Values&&... values) const {
    if (level >= least_) sink_(level, fmt::format(text, std::forward<Values>(values)...));
  }
  template <typename... Values>
  void info(fmt::format_string<Values...> text, Values&&... values) const {
    write(Level::kInfo, text, std::forward<Values>(values)...);
  }
  template <typename... Values>
  void warn(fmt::format_string<Values...> text, Values&&... values) const {
    write(Level::kWarn, text, std::forward<Values>(values)...);
  }
  template <typename... Values>
  void error(fmt::format_string<Values...> text, Values&&... values) const {
    write(Level::kError, text, std::forward<Values>(values)...);
  }

 private:
  Level least_ = Level::kOff;
  Sink sink_;
};

}  // namespace ttt::server
