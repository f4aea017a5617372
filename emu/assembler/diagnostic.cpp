#include "lc2/diagnostic.hpp"

#include <map>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "source.hpp"

namespace lc2 {
namespace {

constexpr std::size_t kShownEachSide = 120;  // Of the caret, in a very long line.

// The offsets of the includes that lead to a place, then its own.
std::vector<std::size_t> order_of(Place place) {
  std::vector<std::size_t> order;
  for (; place.file != nullptr; place = place.file->included_at) {
    order.insert(order.begin(), place.offset);
  }
  return order;
}

std::string printable_with_tabs(std::string_view text) {
  std::string shown;
  for (std::size_t tab = 0; (tab = text.find('\t')) != std::string_view::npos;) {
    shown += printable(text.substr(0, tab)) + '\t';
    text.remove_prefix(tab + 1);
  }
  return shown + printable(text);
}

Diagnostic locate(Place place) {
  const std::string_view text = place.file->text;
  std::string_view before = text.substr(0, place.offset);
  before.remove_prefix(before.rfind('\n') + 1);
  std::string_view after = text.substr(place.offset, kShownEachSide);
  after = after.substr(0, after.find('\n'));

  const bool is_long = before.size() > 2 * kShownEachSide;
  const bool is_shown = !is_long && !why_not_plain_text(text);
  const std::string lead = is_long ? "" : printable_with_tabs(before);
  return {.file = printable(place.file->path.native()),
          .line = place.line,
          .column = count_characters(is_long ? before : lead) + 1,
          .source_line = is_shown ? lead + printable_with_tabs(after) : ""};
}

// Keeps the line's tabs, so that the caret lands in place at any tab width.
std::string caret_under(std::string_view line, std::size_t column) {
  std::string caret;
  for (const char byte : line) {
    if (caret.size() + 1 >= column) break;
    if (count_characters({&byte, 1}) == 1) caret += byte == '\t' ? '\t' : ' ';
  }
  return caret + '^';
}

}  // namespace

void Report::error(Place place, std::string message) {
  // The first error gets in even when warnings have filled the report.
  if (is_full() && has_errors_) return;
  entries_.push_back({Diagnostic::Severity::kError, place, std::move(message)});
  has_errors_ = true;
}

void Report::warn(Place place, std::string message) {
  if (!is_full()) entries_.push_back({Diagnostic::Severity::kWarning, place, std::move(message)});
}

std::vector<Diagnostic> Report::in_source_order() const {
  std::multimap<std::vector<std::size_t>, const Entry*> ordered;
  for (const Entry& entry : entries_) ordered.emplace(order_of(entry.place), &entry);
  std::vector<Diagnostic> diagnostics;
  for (const auto& [order, entry] : ordered) {
    Diagnostic& diagnostic = diagnostics.emplace_back(locate(entry->place));
    diagnostic.severity = entry->severity;
    diagnostic.message = entry->message;
  }
  if (is_full()) {
    diagnostics.back().message += fmt::format(" (stopping at {} messages)", kMaxDiagnostics);
  }
  return diagnostics;
}

std::string render(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& each : diagnostics) {
    const bool is_error = each.severity == Diagnostic::Severity::kError;
    text += fmt::format("{}:{}:{}: {}: {}\n", each.file, each.line, each.column,
                        is_error ? "error" : "warning", each.message);
    if (each.source_line.empty()) continue;
    text += fmt::format("{}\n{}\n", each.source_line, caret_under(each.source_line, each.column));
  }
  return text;
}

}  // namespace lc2
