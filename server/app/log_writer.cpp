#include "app/log_writer.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

// For each Log::Level.
constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                             spdlog::level::err, spdlog::level::off};

// Gathers lines for a thread that writes them in bulk. spdlog's asynchronous logger wakes its
// thread and writes once for each line, which under load cost a quarter of the server's CPU.
class BatchingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  BatchingSink() : writer_(write_batches, shared_) {}

  ~BatchingSink() override {
    std::unique_lock lock(shared_->mutex);
    shared_->is_closing = true;
    shared_->changed.notify_all();
    // stderr may be a pipe that nobody reads.
    const bool is_done =
        shared_->changed.wait_for(lock, 500ms, [this] { return shared_->is_done; });
    lock.unlock();
    is_done ? writer_.join() : writer_.detach();
  }

 private:
  static constexpr std::size_t kMostBytesWaiting = 1 << 20;
  static constexpr auto kPauseBetweenWrites = 20ms;

  struct Shared {
    std::mutex mutex;
    std::condition_variable changed;
    spdlog::memory_buf_t lines;
    bool is_closing = false;
    bool is_done = false;
  };

  static void write_batches(const std::shared_ptr<Shared>& shared) {
    std::unique_lock lock(shared->mutex);
    for (;;) {
      shared->changed.wait(lock, [&] { return shared->lines.size() > 0 || shared->is_closing; });
      if (shared->lines.size() == 0) break;
      const std::string batch = fmt::to_string(shared->lines);
      shared->lines.clear();
      lock.unlock();
      try {
        lc2::write_all(STDERR_FILENO, batch, "the log");
        std::this_thread::sleep_for(kPauseBetweenWrites);
      } catch (const std::system_error&) {
        std::this_thread::sleep_for(10 * kPauseBetweenWrites);  // There is nowhere to report it.
      }
      lock.lock();
    }
    shared->is_done = true;
    shared->changed.notify_all();
  }

  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->lines.size() == 0) shared_->changed.notify_all();
    if (shared_->lines.size() >= kMostBytesWaiting) {
      ++lines_dropped_;
      return;
    }
    if (lines_dropped_ > 0) {
      const std::string notice = fmt::format("dropped {} lines, as stderr could not keep up",
                                             std::exchange(lines_dropped_, 0));
      formatter_->format({message.logger_name, spdlog::level::warn, notice}, shared_->lines);
    }
    formatter_->format(message, shared_->lines);
  }

  void flush_() override {}

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::size_t lines_dropped_ = 0;
  std::thread writer_;
};

// The message on one line with no control characters, and for JSON with quotes escaped.
class SafeMessage final : public spdlog::custom_flag_formatter {
 public:
  explicit SafeMessage(bool is_json) : is_json_(is_json) {}

  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    for (const char byte : lc2::printable({message.payload.data(), message.payload.size()})) {
      if (is_json_ && (byte == '"' || byte == '\\')) out.push_back('\\');
      out.push_back(byte);
    }
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<SafeMessage>(is_json_);
  }

 private:
  bool is_json_;
};

}  // namespace

Log make_log(const std::string& level, const std::string& format) {
  const bool is_json = format == "json";
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<SafeMessage>('*', is_json)
      .set_pattern(is_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":"%*"})"
                           : "%Y-%m-%dT%T.%eZ %l %*");
  auto logger = std::make_shared<spdlog::logger>("ttt-server", std::make_shared<BatchingSink>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog::level::debug);
  const auto least = std::ranges::lower_bound(kLevels, spdlog::level::from_str(level));
  return {static_cast<Log::Level>(least - kLevels.begin()),
          [logger](Log::Level each, std::string_view line) {
            logger->log(kLevels[static_cast<std::size_t>(each)], spdlog::string_view_t(line));
          }};
}

}  // namespace ttt::server
