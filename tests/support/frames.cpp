#include "support/frames.hpp"

#include <stdexcept>

#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "lc2/classic_model.hpp"
#include "ttt/names.hpp"

namespace ttt::test {

std::string frame(std::string_view text) {
  v1::ClientFrame parsed;
  if (!google::protobuf::TextFormat::ParseFromString(std::string(text), &parsed)) {
    throw std::invalid_argument(std::string(text));
  }
  std::string bytes;
  append_frame(bytes, parsed);
  return bytes;
}

std::string text_of(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  if (!printer.PrintToString(message, &text)) throw std::invalid_argument("it cannot be printed");
  return text.substr(0, text.size() - 1);
}

std::string as(std::string_view name) {
  return fmt::format("token: '{0:~<16}' name: '{0}'", name);
}

std::string classic_display(std::string_view keys) {
  lc2::rules::ClassicModel model;
  std::string display = lc2::rules::ClassicModel::opening();
  for (const char key : keys) display += model.press(key);
  return display;
}

void Inbox::receive(std::string_view bytes) {
  reader_.feed(bytes);
  while (const auto next = reader_.next()) {
    v1::ServerFrame& parsed = frames.emplace_back();
    if (!parse_frame(*next, parsed)) throw std::runtime_error("a malformed frame");
    View& view = views_[parsed.channel()];
    if (parsed.has_opened()) view = {.opened = parsed.opened()};
    if (parsed.has_error()) errors_.push_back((last_error = parsed.error()).code());
    if (!parsed.has_update()) continue;
    // A channel that opened at an offset has that much unknown before it.
    if (view.updates++ == 0) view.display.assign(parsed.update().offset(), '?');
    if (parsed.update().offset() != view.display.size()) {
      throw std::runtime_error("an update is out of place");
    }
    view.display += parsed.update().display();
    view.state = parsed.update().state();
  }
  if (reader_.is_overlong()) throw std::runtime_error("a frame is too large");
}

const v1::Player& Inbox::player(v1::Seat seat) {
  const v1::Player* found = find_player(view().state, seat);
  if (found == nullptr) throw std::runtime_error("nobody has that seat");
  return *found;
}

std::vector<v1::ErrorCode> Inbox::take_errors() {
  return std::exchange(errors_, {});
}

}  // namespace ttt::test
