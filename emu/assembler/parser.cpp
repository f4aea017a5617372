// The first pass: turns statements into words, and notes where labels are defined and used.
#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "advice.hpp"
#include "draft.hpp"
#include "lc2/text.hpp"
#include "tokens.hpp"
#include "vocabulary.hpp"

namespace lc2 {
namespace {

using enum Token::Kind;

constexpr const char* kNoOrigin = "a program must start with .ORIG, as in '.ORIG x3000'";

constexpr Range kOrigin{"an address", 0, 0xFFFF};
constexpr Range kValue{"a word's value", -0x8000, 0xFFFF};
constexpr Range kCount{"a count of words", 0, 0xFFFF};
constexpr Range kImmediate{"an immediate", -16, 15};
constexpr Range kIndex{"an index", 0, 63};
constexpr Range kPageOffset{"an offset in the page", 0, kPageWords - 1};
constexpr Range kTrapVector{"a trap vector", 0, 255};

// Reads one file. An include starts another Parser on the same draft.
class Parser {
 public:
  Parser(const SourceFile& file, Draft& draft, Report& report)
      : tokens_(file),
        draft_(draft),
        report_(report),
        is_included_(file.included_at.file != nullptr) {}

  void parse_file() {
    const Place start{.file = tokens_.peek().place.file};
    if (const auto why = why_not_plain_text(start.file->text))
      return report_.error(start, std::string(*why));
    if (!is_included_ && tokens_.next_is(kEnd)) {
      return report_.error(start, start.file->text.find_first_not_of(" \t\n") == std::string::npos
                                      ? "the file is empty; was it saved?"
                                      : "the file has only comments; a program starts with .ORIG");
    }
    while (!has_ended_ && !tokens_.next_is(kEnd) && !report_.is_full()) parse_or_report();
    if (has_ended_) warn_of_second_block();
    if (is_included_ || (has_origin_ && has_ended_) || report_.has_errors()) return;
    if (!has_origin_) return report_.error(tokens_.peek().place, kNoOrigin);
    try {
      tokens_.expected(".END, which closes every program,");
    } catch (const SyntaxError& error) {
      report_.error(error.place, error.message);
    }
  }

 private:
  void warn_of_second_block() {
    while (!tokens_.next_is(kEnd)) {
      const bool starts_line = !tokens_.next_is_on_same_line();
      const Token token = tokens_.take();
      if (!starts_line || token.kind != kDirective ||
          find_directive(token.text) != Directive::kOrig)
        continue;
      return report_.warn(
          token.place,
          "this block is dropped, since a file ends at its first .END; put it in a file "
          "of its own, and load both, as in 'lc2 run code.asm data.asm'");
    }
  }

  void parse_or_report() {
    if (!tokens_.next_is_on_same_line()) {
      line_start_ = tokens_.peek().place;
      labels_before_line_ = draft_.labels.size();
    }
    try {
      parse_statement();
    } catch (const FatalError&) {
      throw;
    } catch (const SyntaxError& error) {
      tokens_.skip_line(error.place.line);
      if (took_for_prose(error.place)) return;
      report_.error(error.place, error.message);
    }
    // Prose may start like a statement, so whether this was one shows only at the line's end.
    if (has_origin_ || is_included_ || tokens_.next_is_on_same_line()) return;
    if (prose_line_ == 0 && !std::exchange(has_missed_origin_, true)) {
      report_.error(line_start_, kNoOrigin);
    }
  }

  // A paragraph is one mistake, and its words define nothing.
  bool took_for_prose(Place place) {
    const bool follows_prose = prose_line_ != 0 && place.line <= prose_line_ + 2;
    if (!reads_as_prose(place, follows_prose)) return false;
    if (!follows_prose) {
      report_.error(place, "this reads as prose; a comment needs ';' at the start of each line");
    }
    prose_line_ = place.line;
    draft_.labels.resize(labels_before_line_);
    while (!draft_.references.empty() && draft_.references.back().place.file == place.file &&
           draft_.references.back().place.line == place.line) {
      draft_.references.pop_back();
    }
    return true;
  }

  void parse_origin(const Token& directive) {
    if (has_origin_ || is_included_) {
      throw SyntaxError{directive.place, "a program has only one .ORIG, at its start"};
    }
    if (directive.place.offset != line_start_.offset && !report_.has_errors()) {
      report_.error(line_start_, kNoOrigin);
    }
    has_origin_ = true;
    const auto origin = static_cast<Word>(tokens_.take_number(kOrigin));
    // What came before it has been reported, and must not be pushed past the end of memory.
    if (origin + draft_.words.size() <= kMemoryWords) draft_.origin = origin;
  }

  void parse_statement() {
    if (next_is_label()) return parse_labels();
    const Token token = tokens_.take();
    if (token.kind == kWord) return parse_instruction(token, *find_mnemonic(token.text));
    if (token.kind == kDirective) return parse_directive(token);
    if (token.kind == kInvalid) throw SyntaxError{token.place, token.value};
    const bool looks_like_label = token.kind == kNumber && token.text.front() >= 'A';
    throw SyntaxError{
        token.place,
        in_quotes(token.text) + (looks_like_label ? " reads as a number, so it cannot be a label"
                                                  : " cannot start a statement")};
  }

  bool next_is_label() const {
    return tokens_.next_is(kWord) && find_mnemonic(tokens_.peek().text) == nullptr;
  }

  // Any unknown word is a label, until what follows shows that it was meant as an instruction.
  void parse_labels() {
    const Token first = tokens_.take();
    const bool has_colon = tokens_.take_sign(':');
    const bool is_alone = !tokens_.next_is_on_same_line();
    if (has_colon || is_alone) return define(first, is_alone && !has_colon);
    if (next_is_label()) {
      const Token second = tokens_.take();
      if (closest_keyword(first.text) && !closest_keyword(second.text)) reject_instruction(first);
      define(first, false);
      reject_instruction(second);
    }
    if (!tokens_.next_is(kWord) && !tokens_.next_is(kDirective)) reject_instruction(first);
    define(first, false);
  }

  [[noreturn]] static void reject_instruction(const Token& word) {
    throw SyntaxError{word.place, in_quotes(word.text) + " is not an LC-2 instruction" +
                                      suggest(closest_keyword(word.text))};
  }

  void define(const Token& label, bool stands_alone) {
    draft_.labels.push_back({label.text, label.place, static_cast<Word>(next_address()),
                             stands_alone,
                             stands_alone && label.place.offset != line_start_.offset});
  }

  void parse_instruction(const Token& token, const Mnemonic& mnemonic) {
    // Emitted first, so that a mistake in an operand does not move every later label.
    emit(token, mnemonic.bits, fmt::format("{:<5}", mnemonic.name));
    for (const Operand operand : mnemonic.operands) {
      if (operand != mnemonic.operands.front()) tokens_.take_sign(',');
      const Token found = tokens_.peek();
      const bool is_missing = !tokens_.next_is_on_same_line();
      try {
        draft_.words.back() |= static_cast<Word>(parse_operand(operand));
      } catch (SyntaxError& error) {
        error.message += lc3_hint(mnemonic, operand, is_missing ? nullptr : &found);
        throw;
      }
    }
    if (tokens_.next_is_on_same_line() && !tokens_.next_is(kWord) && !tokens_.next_is(kDirective)) {
      tokens_.expected(fmt::format("nothing more after {}", mnemonic.name));
    }
  }

  std::int64_t parse_operand(Operand operand) {
    switch (operand) {
      case Operand::kFirstRegister: return parse_register() << 9;
      case Operand::kSecondRegister: return parse_register() << 6;
      case Operand::kRegisterOrImmediate:
        return tokens_.next_is(kRegister) ? parse_register() : 0x20 | (parse_immediate() & 0x1F);
      case Operand::kIndex: return listed("#{}", tokens_.take_number(kIndex));
      case Operand::kTrapVector: return parse_trap_vector();
      case Operand::kAddress: return parse_address();
    }
    return 0;
  }

  std::int64_t parse_register() {
    if (!tokens_.next_is(kRegister)) tokens_.expected("a register (R0 to R7)");
    return listed("R{}", tokens_.take().number);
  }

  std::int64_t parse_immediate() {
    const Place place = tokens_.peek().place;
    if (auto warning = bare_binary_warning(tokens_.peek()))
      report_.warn(place, std::move(*warning));
    std::int64_t value = tokens_.take_number("a register or a number");
    if (value >= 0x10000 + kImmediate.min && value <= 0xFFFF) value -= 0x10000;  // xFFFF is -1.
    check_range(place, value, kImmediate);
    return listed("#{}", value);
  }

  std::int64_t parse_trap_vector() {
    const Token written = tokens_.peek();
    const std::int64_t vector = tokens_.take_number(kTrapVector);
    if (vector >= 20 && vector <= 25 && written.text.ends_with(std::to_string(vector))) {
      report_.warn(written.place, fmt::format("this vector is decimal; did you mean x{}?", vector));
    }
    return listed("x{:02X}", vector);
  }

  std::int64_t parse_address() {
    if (tokens_.next_is_number()) return listed("x{:03X}", tokens_.take_number(kPageOffset));

    if (!next_is_label()) tokens_.expected("a label");
    const Token label = tokens_.take();
    draft_.references.push_back(
        {Reference::Kind::kPageOffset, label.text, label.place, draft_.words.size() - 1});
    listed("{}", label.text);
    return 0;
  }

  template <typename Value>
  Value listed(fmt::format_string<Value&> format, Value value) {
    draft_.sources.back().text += ' ' + fmt::format(format, value);
    return value;
  }

  void parse_directive(const Token& token) {
    const std::optional<Directive> directive = find_directive(token.text);
    if (!directive) {
      throw SyntaxError{token.place, in_quotes(token.text) + " is not a directive" +
                                         suggest(closest_keyword(token.text))};
    }
    switch (*directive) {
      case Directive::kOrig: return parse_origin(token);
      case Directive::kEnd:
        if (is_included_) throw SyntaxError{token.place, "an included file has no .END"};
        has_ended_ = true;
        return;
      case Directive::kFill:
        return tokens_.next_is(kString) ? parse_string(token, 1) : parse_values(token, 1);
      case Directive::kPacked:
        return tokens_.next_is(kString) ? parse_string(token, 2) : parse_values(token, 1);
      case Directive::kBlock: return parse_block(token);
      case Directive::kInclude: return parse_include();
      case Directive::kPage:
        while (next_address() % kPageWords != 0) emit_data(token, 0);
        draft_.page_started_at = next_address();
    }
  }

  void parse_string(const Token& directive, std::size_t bytes_per_word) {
    const Token string = tokens_.take();
    if (std::ranges::any_of(string.text, [](unsigned char each) { return each > '\x7F'; })) {
      report_.warn(string.place,
                   "the display is ASCII, so this string's other characters will show as '?'");
    }
    const std::string text = string.value + '\0';
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    for (std::size_t at = 0; at < text.size(); at += bytes_per_word) {
      emit_data(directive, byte(at) | (bytes_per_word == 2 ? byte(at + 1) << 8 : 0));
    }
  }

  void parse_block(const Token& directive) {
    const std::size_t count = tokens_.take_number(kCount);
    // A word that follows with no comma is the next statement's label.
    if (tokens_.take_sign(',') || tokens_.next_is_number()) return parse_values(directive, count);
    for (std::size_t done = 0; done < count; ++done) emit_data(directive, 0);
  }

  void parse_values(const Token& directive, std::size_t count) {
    if (!next_is_label()) {
      const Place place = tokens_.peek().place;
      if (auto warning = bare_binary_warning(tokens_.peek()))
        report_.warn(place, std::move(*warning));
      const std::int64_t value = tokens_.take_number(kValue);
      if (auto warning = lc3_device_warning(value)) report_.warn(place, std::move(*warning));
      for (std::size_t done = 0; done < count; ++done) emit_data(directive, value);
      return;
    }
    const Token label = tokens_.take();
    draft_.references.push_back(
        {Reference::Kind::kWholeAddress, label.text, label.place, draft_.words.size(), count});
    const std::string text = fmt::format(".FILL {:.60}", label.text);
    for (std::size_t done = 0; done < count; ++done) emit(directive, 0, text);
  }

  void parse_include() {
    if (!tokens_.next_is(kString)) tokens_.expected("a file name in quotes");
    Parser(include_file(tokens_.take(), draft_), draft_, report_).parse_file();
  }

  std::size_t next_address() const { return draft_.origin + draft_.words.size(); }

  void emit_data(const Token& directive, std::int64_t value) {
    const auto word = static_cast<Word>(value);
    emit(directive, word, fmt::format(".FILL x{:04X}", word));
  }

  void emit(const Token& token, Word word, std::string text) {
    if (next_address() >= kMemoryWords) {
      throw FatalError{{token.place, "the program runs past xFFFF, the end of memory"}};
    }
    // Data may lie anywhere, but an instruction on the far side cannot name what is on the near
    // one.
    const auto address = static_cast<Word>(next_address());
    const bool is_code = token.kind == kWord;
    if (is_code && !draft_.words.empty() && address % kPageWords == 0 &&
        address != draft_.page_started_at) {
      report_.warn(
          token.place,
          fmt::format("the code crosses from page x{:02X} to page x{:02X} here, at x{:04X}",
                      page_of(address) - 1, page_of(address), address));
    }
    draft_.words.push_back(word);
    draft_.sources.push_back({token.place.file->index, token.place.line, std::move(text)});
  }

  Tokens tokens_;
  Draft& draft_;
  Report& report_;
  bool is_included_;
  bool has_origin_ = false;
  bool has_missed_origin_ = false;
  bool has_ended_ = false;
  Place line_start_;
  std::size_t labels_before_line_ = 0;
  std::size_t prose_line_ = 0;  // The last that was taken for prose.
};

}  // namespace

void parse(Draft& draft, Report& report) {
  try {
    Parser(draft.files.front(), draft, report).parse_file();
  } catch (const FatalError& error) {
    report.error(error.place, error.message);
    draft.references.clear();  // Their labels may lie in what was not read.
  }
}

}  // namespace lc2
