// The second pass: gives labels their addresses.
#include "lc2/assembler.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "draft.hpp"
#include "lc2/text.hpp"
#include "lexer.hpp"
#include "vocabulary.hpp"

namespace lc2 {
namespace {

class Resolver {
 public:
  Resolver(Draft& draft, Report& report) : draft_(draft), report_(report) {}

  Symbols resolve() {
    for (const Label& label : draft_.labels) define(label);
    for (const Reference& reference : draft_.references) fill_in(reference);
    Symbols symbols;
    for (const Label& label : draft_.labels) {
      symbols.emplace(label.name, label.address);
      warn_if_misspelt(label);
    }
    return symbols;
  }

 private:
  // Each suggestion looks at every label, so only the first few errors get one.
  static constexpr int kMostSuggestions = 20;
  static constexpr std::size_t kMostLettersCompared = 10'000'000;

  void define(const Label& label) {
    const auto [earlier, is_new] = labels_.emplace(label.name, &label);
    if (is_new) {
      names_.push_back(label.name);
      return;
    }
    const Place first = earlier->second->place;
    report_.error(label.place,
                  fmt::format("the label {} is already defined, at {}:{}", in_quotes(label.name),
                              printable(first.file->path.native()), first.line));
  }

  void fill_in(const Reference& reference) {
    const auto label = labels_.find(reference.name);
    if (label == labels_.end()) return report_undefined(reference);
    used_.insert(reference.name);
    const Word target = label->second->address;
    if (reference.kind == Reference::Kind::kWholeAddress) {
      std::ranges::fill(std::span(draft_.words).subspan(reference.first_word, reference.word_count),
                        target);
      return;
    }
    const auto next_pc = static_cast<Word>(draft_.origin + reference.first_word + 1);
    if (page_of(target) != page_of(next_pc)) {
      report_.error(
          reference.place,
          fmt::format("{} is on page x{:02X} (at x{:04X}), but this instruction reaches only "
                      "page x{:02X}; go through a .FILL pointer on that page",
                      in_quotes(reference.name), page_of(target), target, page_of(next_pc)));
    }
    draft_.words[reference.first_word] |= target % kPageWords;
  }

  void report_undefined(const Reference& reference) {
    if (!missed_.insert(reference.name).second) return;  // One mistake, however often it is used.
    std::string message = fmt::format("the label {} is not defined", in_quotes(reference.name));
    const std::size_t letters = names_.size() * reference.name.size() * reference.name.size();
    if (suggestions_++ < kMostSuggestions && letters_compared_ < kMostLettersCompared)
      message += suggest(closest_word(reference.name, names_));
    letters_compared_ += letters;
    report_.error(reference.place, message);
  }

  void warn_if_misspelt(const Label& label) {
    if (!label.stands_alone || used_.contains(label.name) || report_.is_full()) return;
    if (const auto meant = closest_bare_mnemonic(label.name)) {
      report_.warn(label.place, in_quotes(label.name) + " is read as a label that nothing uses" +
                                    suggest(meant));
    } else if (label.trails) {
      report_.warn(label.place, in_quotes(label.name) +
                                    " is read as a label that nothing uses; a comment needs ';'");
    }
  }

  Draft& draft_;
  Report& report_;
  std::unordered_map<std::string_view, const Label*> labels_;
  std::vector<std::string_view> names_;
  std::unordered_set<std::string_view> used_;
  std::unordered_set<std::string_view> missed_;
  int suggestions_ = 0;
  std::size_t letters_compared_ = 0;
};

}  // namespace

bool Assembly::has_errors() const {
  return std::ranges::count(diagnostics, Diagnostic::Severity::kError, &Diagnostic::severity) > 0;
}

Assembly assemble(std::string_view bytes, const std::filesystem::path& file, const Library& library,
                  Reach reach) {
  Draft draft{.library = &library, .reach = reach};
  draft.files.push_back({.path = file, .text = decode_text(bytes)});
  Report report;
  parse(draft, report);
  Symbols symbols = Resolver(draft, report).resolve();
  Assembly assembly{.program = {draft.origin, std::move(draft.words), std::move(symbols)},
                    .sources = std::move(draft.sources),
                    .diagnostics = report.in_source_order()};
  for (SourceFile& each : draft.files) {
    assembly.files.push_back(each.path);
    assembly.texts.push_back(std::move(each.text));
  }
  return assembly;
}

}  // namespace lc2
