// What a menu shows, as a value, and the bytes that draw it in a window of any size.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/canvas.hpp"

namespace ttt::cli {

struct MenuItem {
  char key = '\0';  // With none, it is reached by the arrows or a click.
  std::string label;
  std::optional<std::string> prompt;  // If choosing it asks for a line of text,
  std::string text;                   // which starts as this.
  bool starts_group = false;
  std::string detail;  // Shown below the list while it is selected.
};

struct MenuPage {
  struct Question {
    std::string prompt;
    std::string typed;
  };

  std::string title;
  std::vector<MenuItem> items;
  std::size_t selected = 0;
  std::string notice;
  std::optional<Question> question;
  std::vector<std::string> copyable;  // Lines below the items, which wrap instead of being cut.
};

struct DrawnMenu {
  std::string bytes;
  std::map<std::size_t, std::size_t> item_in_row;
};

// The question and the notice get their rows first, and the items scroll in what is left.
DrawnMenu draw(const MenuPage& page, const Look& look);

}  // namespace ttt::cli
