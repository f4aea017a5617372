#include "ttt/protobuf.hpp"

#include <fmt/format.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#define TTT_PROTOBUF_HAS_ABSEIL (GOOGLE_PROTOBUF_VERSION >= 4022000)
#if TTT_PROTOBUF_HAS_ABSEIL
#include <absl/log/globals.h>
#endif

namespace ttt {
namespace {

struct FirstError : google::protobuf::io::ErrorCollector {
#if TTT_PROTOBUF_HAS_ABSEIL
  void RecordError(int line, int column, absl::string_view what) override {
#else
  void AddError(int line, int column, const std::string& what) override {
#endif
    if (!text) text = fmt::format("{}:{}: {}", line + 1, column + 1, std::string(what));
  }

  std::optional<std::string> text;
};

}  // namespace

std::optional<std::string> parse_text(const std::string& text, google::protobuf::Message& message,
                                      UnknownFields unknown) {
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(unknown == UnknownFields::kSkip);
  parser.RecordErrorsTo(&error);
  if (parser.ParseFromString(text, &message)) return std::nullopt;
  return error.text.value_or("it is not Protobuf text");
}

void silence_protobuf() {
#if TTT_PROTOBUF_HAS_ABSEIL
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  google::protobuf::SetLogHandler(nullptr);
#endif
}

}  // namespace ttt
