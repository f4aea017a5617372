#include "cli/menu.hpp"

#include <algorithm>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kLongestAnswer = 200;

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, lc2::is_space, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return lc2::printable(text.erase(0, text.find_first_not_of(' ')));
}

}  // namespace

Menu::Menu(IdleLimit idle_limit)
    : terminal_(io_,
                {.on_key = [this](const lc2::KeyPress& press) { on_key(press); },
                 .redraw = [this] { redraw(); },
                 .on_interrupt =
                     [this] {
                       is_interrupted_ = true;
                       io_.stop();
                     }},
                idle_limit) {}

std::optional<Menu::Choice> Menu::choose(MenuPage page) {
  if (is_interrupted_) return std::nullopt;
  page_ = std::move(page);
  redraw();
  io_.restart();
  io_.run();
  return std::exchange(choice_, std::nullopt);
}

void Menu::on_key(const lc2::KeyPress& press) {
  using enum lc2::KeyPress::Kind;
  if (choice_) return;
  if (page_.question) return edit(press);
  if (press.kind == kPaste)
    return finish({.place = page_.selected, .text = on_one_line(press.text), .is_paste = true});

  const std::size_t count = page_.items.size();
  if (press.kind >= kUp && press.kind <= kEnd) page_.notice.clear();
  if (press.kind == kDown) page_.selected = (page_.selected + 1) % count;
  if (press.kind == kUp) page_.selected = (page_.selected + count - 1) % count;
  if (press.kind == kHome) page_.selected = 0;
  if (press.kind == kEnd) page_.selected = count - 1;
  if (press.kind == kClick && drawn_.item_in_row.contains(press.row))
    select(drawn_.item_in_row.at(press.row));
  if (press.kind != kCharacter || press.character == '\0') return;
  if (press.character == '\n') return select(page_.selected);
  const auto item = std::ranges::find(page_.items, lc2::to_lower(press.character), &MenuItem::key);
  if (item != page_.items.end()) select(item - page_.items.begin());
}

void Menu::select(std::size_t place) {
  const MenuItem& item = page_.items[place];
  page_.selected = place;
  page_.notice.clear();
  if (!item.prompt) return finish({item.key, place});
  page_.question = {*item.prompt, item.text};
}

void Menu::edit(const lc2::KeyPress& press) {
  constexpr char kControlU = '\x15';
  std::string& typed = page_.question->typed;
  const char byte = press.character;
  if (press.kind == lc2::KeyPress::Kind::kPaste) {
    typed +=
        on_one_line(press.text).substr(0, kLongestAnswer - std::min(kLongestAnswer, typed.size()));
  } else if (byte == '\x7F' || byte == '\b') {
    while (!typed.empty() && (typed.back() & 0xC0) == 0x80) typed.pop_back();
    if (!typed.empty()) typed.pop_back();
  } else if (byte == kControlU) {
    typed.clear();
  } else if (static_cast<unsigned char>(byte) >= ' ' && typed.size() < kLongestAnswer) {
    typed += byte;
  }
  if (byte != '\n' && !press.text.ends_with('\n') && !press.text.ends_with('\r')) return;
  const char key = page_.items.empty() ? '\0' : page_.items[page_.selected].key;
  finish({key, page_.selected, lc2::printable(typed)});
  page_.question.reset();
}

void Menu::finish(Choice choice) {
  choice_ = std::move(choice);
  io_.stop();
}

void Menu::redraw() {
  drawn_ = draw(page_, Terminal::look());
  terminal_.show(drawn_.bytes, "ttt", !page_.question);
}

}  // namespace ttt::cli
