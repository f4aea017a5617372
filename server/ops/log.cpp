#include "ops/log.hpp"

#include <future>
#include <thread>

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostLinesQueued = 4096;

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

Log::Log(const std::string& level, const std::string& format)
    : writer_(std::make_shared<spdlog::details::thread_pool>(kMostLinesQueued, 1)),
      logger_(std::make_shared<spdlog::async_logger>(
          "ttt-server", std::make_shared<spdlog::sinks::stderr_sink_st>(), writer_,
          spdlog::async_overflow_policy::overrun_oldest)) {
  const bool is_json = format == "json";
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<SafeMessage>('*', is_json)
      .set_pattern(is_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":"%*"})"
                           : "%Y-%m-%dT%T.%eZ %l %*");
  logger_->set_formatter(std::move(formatter));
  logger_->set_level(spdlog::level::from_str(level));
}

Log::~Log() {
  // Ending the writer waits for stderr, which may be a pipe that nobody reads.
  std::packaged_task<void()> finish([writer = std::move(writer_)]() mutable { writer.reset(); });
  const std::future<void> finished = finish.get_future();
  std::thread thread(std::move(finish));
  finished.wait_for(std::chrono::milliseconds(500)) == std::future_status::ready ? thread.join()
                                                                                 : thread.detach();
}

}  // namespace ttt::server
