#include <algorithm>
#include <charconv>
#include <optional>

#include <openssl/evp.h>

#include "json_shape.hpp"

namespace ttt {
namespace {

void append_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

class PlainReader {
 public:
  PlainReader(std::string_view json, std::string& out) : rest_(json), out_(out) {}

  bool is_at_end() {
    skip_spaces();
    return rest_.empty();
  }

  bool read_object(const Shape& shape) {
    if (!take('{')) return false;
    if (take('}')) return true;
    std::uint64_t seen = 0;  // A bit for each field, and the last for any of a oneof.
    do {
      const std::optional<std::string_view> name = take_string();
      if (!name || !take(':')) return false;
      const auto field = std::ranges::find(shape.fields, *name, &Shape::Field::name);
      if (field == shape.fields.end()) return false;
      const std::uint64_t bit = std::uint64_t{1}
                                << (field->is_in_oneof ? 63 : (field - shape.fields.begin()) % 63);
      if ((std::exchange(seen, seen | bit) & bit) != 0) return false;
      if (!(field->is_repeated ? read_array(*field) : read_value(*field))) return false;
    } while (take(','));
    return take('}');
  }

 private:
  using enum Shape::Type;

  void skip_spaces() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  }

  bool take(char sign) {
    skip_spaces();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take(std::string_view word) {
    skip_spaces();
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::optional<std::string_view> take_string() {
    if (!take('"')) return std::nullopt;
    const auto* end = std::ranges::find_if(
        rest_, [](char byte) { return byte < ' ' || byte > '~' || byte == '"' || byte == '\\'; });
    if (end == rest_.end() || *end != '"') return std::nullopt;
    const std::string_view text(rest_.begin(), end);
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  std::optional<std::uint64_t> take_number(std::uint64_t most) {
    const bool is_quoted = take('"');
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || value > most || (rest_.front() == '0' && end - rest_.begin() > 1)) {
      return std::nullopt;
    }
    rest_ = {end, rest_.end()};
    return !is_quoted || (rest_.starts_with('"') && take('"')) ? std::optional(value)
                                                               : std::nullopt;
  }

  std::optional<std::uint64_t> take_scalar(const Shape::Field& field) {
    switch (field.type) {
      case TYPE_BOOL: return take("true") ? 1 : take("false") ? 0 : std::optional<std::uint64_t>();
      case TYPE_DOUBLE:
      case TYPE_FIXED64: return std::nullopt;  // No move has one, so they are left to Protobuf.
      case TYPE_INT32: return take_number(INT32_MAX);
      case TYPE_INT64: return take_number(INT64_MAX);
      case TYPE_UINT64: return take_number(UINT64_MAX);
      case TYPE_ENUM: {
        const std::string_view name = take_string().value_or("");
        const auto found = std::ranges::find(field.enum_names, name);
        if (name.empty() || found == field.enum_names.end()) return std::nullopt;
        return found - field.enum_names.begin();
      }
      default: return take_number(UINT32_MAX);
    }
  }

  bool read_array(const Shape::Field& field) {
    if (!take('[')) return false;
    if (take(']')) return true;
    do {
      if (!read_value(field)) return false;
    } while (take(','));
    return take(']');
  }

  bool read_value(const Shape::Field& field) {
    const bool keeps_zero = field.has_presence || field.is_repeated;
    if (field.type == TYPE_MESSAGE || field.type == TYPE_STRING || field.type == TYPE_BYTES) {
      return read_delimited(field, keeps_zero);
    }
    const std::optional<std::uint64_t> value = take_scalar(field);
    if (!value || (*value == 0 && !keeps_zero)) return value.has_value();
    append_varint(out_, field.number << 3 | (field.type == TYPE_FIXED32 ? kFixed32 : kVarint));
    if (field.type != TYPE_FIXED32) {
      append_varint(out_, *value);
    } else {
      for (int shift = 0; shift < 32; shift += 8) out_ += static_cast<char>(*value >> shift);
    }
    return true;
  }

  bool read_delimited(const Shape::Field& field, bool keeps_zero) {
    const std::size_t start = out_.size();
    if (!(field.type == TYPE_MESSAGE ? read_object(*field.message) : read_text(field)))
      return false;
    if (out_.size() == start && !keeps_zero) return true;
    std::string head;
    append_varint(head, field.number << 3 | kDelimited);
    append_varint(head, out_.size() - start);
    out_.insert(start, head);
    return true;
  }

  bool read_text(const Shape::Field& field) {
    const std::optional<std::string_view> text = take_string();
    if (!text || field.type == TYPE_BYTES) return text && append_from_base64(*text);
    out_ += *text;
    return true;
  }

  bool append_from_base64(std::string_view text) {
    const std::size_t padding = text.size() - std::min(text.find('='), text.size());
    // OpenSSL would let these pass.
    if (text.size() % 4 != 0 || padding > 2 || (padding > 0 && !text.ends_with('=')) ||
        text.find(' ') != std::string_view::npos || text.ends_with('-')) {
      return false;
    }
    const std::size_t start = out_.size();
    out_.resize(start + text.size() / 4 * 3);
    if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(&out_[start]),
                        reinterpret_cast<const unsigned char*>(text.data()),
                        static_cast<int>(text.size())) < 0) {
      return false;
    }
    // Some releases of Protobuf refuse spare bits that are set, so that is left to it to judge.
    if (out_.find_first_not_of('\0', out_.size() - padding) != std::string::npos) return false;
    out_.resize(out_.size() - padding);
    return true;
  }

  std::string_view rest_;
  std::string& out_;
};

}  // namespace

bool read_plain_json(const Shape& shape, std::string_view json, std::string& out) {
  PlainReader reader(json, out);
  return reader.read_object(shape) && reader.is_at_end();
}

}  // namespace ttt
