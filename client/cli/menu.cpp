#include "cli/menu.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::cli {

std::optional<Menu::Choice> Menu::choose(std::vector<Item> items, std::string notice) {
  items_ = std::move(items);
  notice_ = std::move(notice);
  redraw();
  io_.restart();
  io_.run();
  return std::exchange(choice_, std::nullopt);
}

std::size_t Menu::place() const {
  return (std::ranges::find(items_, selected_, &Item::key) - items_.begin()) % items_.size();
}

void Menu::on_key(const lc2::KeyPress& press) {
  using enum lc2::KeyPress::Kind;
  if (choice_) return;
  if (typed_) return edit(press);
  if (press.kind == kDown) selected_ = items_[(place() + 1) % items_.size()].key;
  if (press.kind == kUp) selected_ = items_[(place() + items_.size() - 1) % items_.size()].key;
  if (const auto row = std::ranges::find(rows_, press.row);
      press.kind == kClick && row != rows_.end()) {
    select(items_[row - rows_.begin()].key);
  }
  if (press.kind == kCharacter)
    select(press.character == '\n' ? items_[place()].key : lc2::to_lower(press.character));
}

void Menu::select(char key) {
  const auto item = std::ranges::find(items_, key, &Item::key);
  if (item == items_.end()) return;
  selected_ = key;
  notice_.clear();
  if (item->prompt) {
    typed_ = item->text;
  } else {
    choice_ = {key};
    io_.stop();
  }
}

void Menu::edit(const lc2::KeyPress& press) {
  constexpr std::size_t kLongest = 200;
  constexpr char kControlU = '\x15';
  const char byte = press.character;
  if (byte == '\n') {
    choice_ = {selected_, lc2::printable(*std::exchange(typed_, std::nullopt))};
    io_.stop();
  } else if (byte == '\x7F' || byte == '\b') {
    while (!typed_->empty() && (typed_->back() & 0xC0) == 0x80) typed_->pop_back();
    if (!typed_->empty()) typed_->pop_back();
  } else if (byte == kControlU) {
    typed_->clear();
  } else if (static_cast<unsigned char>(byte) >= ' ' && typed_->size() < kLongest) {
    *typed_ += byte;
  }
}

void Menu::redraw() {
  const Look look = Terminal::look();
  Canvas canvas(look);
  canvas.add_text(title_, kBold);
  rows_.clear();
  for (const Item& item : items_) {
    if (item.starts_group && look.rows > items_.size() + 8) canvas.add("");
    rows_.push_back(canvas.rows());
    const bool is_selected = &item == &items_[place()];
    const std::string line =
        fmt::format("{} {}  {:.{}}", is_selected ? '>' : ' ', item.key, lc2::printable(item.label),
                    std::max<std::size_t>(look.columns, 6) - 5);
    canvas.add(is_selected ? canvas.styled(line, kUrgent) : line);
  }
  canvas.add("");
  if (typed_) canvas.add_copyable(fmt::format("{}: {}_", *items_[place()].prompt, *typed_));
  if (!notice_.empty()) canvas.add_text(notice_, kWarning);
  canvas.add_text(
      typed_ ? "Enter when done   Ctrl-U clears" : "A key, arrows and Enter, or a click", kFaint);
  terminal_.show(canvas.bytes(), "ttt", !typed_);
}

}  // namespace ttt::cli
