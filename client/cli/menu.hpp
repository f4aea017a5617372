// A screen of things to choose from: by key, by the arrows and Enter, or by a click.
#pragma once

#include <optional>
#include <string>

#include "cli/menu_page.hpp"
#include "cli/terminal.hpp"

namespace ttt::cli {

class Menu {
 public:
  struct Choice {
    char key = '\0';
    std::size_t place = 0;  // Among the items.
    std::string text;       // What was typed at its prompt.
    bool is_paste = false;  // No item was chosen; `text` was pasted at the list.
  };

  // Takes the terminal until it is destroyed.
  explicit Menu(IdleLimit idle_limit);

  // Nothing, from Ctrl-C on. A page may have a question in place of any items.
  std::optional<Choice> choose(MenuPage page);

 private:
  void on_key(const lc2::KeyPress& press);
  void select(std::size_t place);
  void edit(const lc2::KeyPress& press);
  void finish(Choice choice);
  void redraw();

  MenuPage page_;
  DrawnMenu drawn_;
  std::optional<Choice> choice_;
  bool is_interrupted_ = false;
  boost::asio::io_context io_{1};
  Terminal terminal_;
};

}  // namespace ttt::cli
