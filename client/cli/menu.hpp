// A screen of things to choose from: by key, by the arrows and Enter, or by a click.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/terminal.hpp"

namespace ttt::cli {

class Menu {
 public:
  struct Item {
    char key;
    std::string label;
    std::optional<std::string> prompt;  // If choosing it asks for a line of text,
    std::string text;                   // which starts as this.
    bool starts_group = false;
  };

  struct Choice {
    char key;
    std::string text;
  };

  // Takes the terminal until it is destroyed.
  Menu(std::string title, char selected) : title_(std::move(title)), selected_(selected) {}

  // Nothing, after Ctrl-C.
  std::optional<Choice> choose(std::vector<Item> items, std::string notice);

 private:
  std::size_t place() const;
  void on_key(const lc2::KeyPress& press);
  void select(char key);
  void edit(const lc2::KeyPress& press);
  void redraw();

  std::string title_;
  char selected_;
  std::vector<Item> items_;
  std::vector<std::size_t> rows_;  // Where each was drawn.
  std::string notice_;
  std::optional<std::string> typed_;
  std::optional<Choice> choice_;
  boost::asio::io_context io_{1};
  Terminal terminal_{io_,
                     {.on_key = [this](lc2::KeyPress press) { on_key(press); },
                      .redraw = [this] { redraw(); },
                      .on_interrupt = [this] { io_.stop(); }}};
};

}  // namespace ttt::cli
