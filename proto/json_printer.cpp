#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "json_shape.hpp"

namespace ttt {
namespace {

std::uint64_t take_long_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

// Nearly every tag, length and value fits in one byte.
inline std::uint64_t take_varint(std::string_view& bytes) {
  if (bytes.empty() || static_cast<std::uint8_t>(bytes.front()) >= 0x80)
    return take_long_varint(bytes);
  const auto value = static_cast<std::uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  return value;
}

// One occurrence of a field.
struct Item {
  static constexpr std::uint64_t kEnd = UINT64_MAX;

  std::uint64_t number = kEnd;
  std::uint64_t value = 0;
  std::string_view bytes;
};

std::uint64_t take_fixed(std::string_view& bytes, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < size && !bytes.empty(); ++at, bytes.remove_prefix(1)) {
    value |= std::uint64_t{static_cast<std::uint8_t>(bytes.front())} << 8 * at;
  }
  return value;
}

std::uint64_t take_number(std::string_view& bytes, WireType type) {
  return type == kVarint ? take_varint(bytes) : take_fixed(bytes, type == kFixed32 ? 4 : 8);
}

[[gnu::always_inline]] inline Item take_item(std::string_view& binary) {
  if (binary.empty()) return {};
  const std::uint64_t tag = take_varint(binary);
  const auto type = static_cast<WireType>(tag & 7);
  if (type != kDelimited) return {tag >> 3, take_number(binary, type)};
  const std::uint64_t size = take_varint(binary);
  const Item item{tag >> 3, 0, binary.substr(0, size)};
  binary.remove_prefix(item.bytes.size());
  return item;
}

// Writes through a buffer on the stack, since a frame is some hundred small pieces.
class Printer {
 public:
  void print(const Shape& shape, std::string_view binary) {
    char separator = '{';
    Item item = take_item(binary);
    for (const Shape::Field& field : shape.fields) {
      while (item.number < field.number) item = take_item(binary);  // From a later release.
      const bool is_there = item.number == field.number;
      if (!is_there && field.has_presence) continue;
      text.push_back(std::exchange(separator, ','));
      if (!is_there) {
        add(field.when_absent);
        continue;
      }
      add(field.key);
      if (field.is_repeated) {
        text.push_back('[');
        for (; item.number == field.number; item = take_item(binary)) print_elements(field, item);
        text[text.size() - 1] = ']';  // In place of the last comma.
      } else {
        print_value(field, item);
        item = take_item(binary);
      }
    }
    add(separator == '{' ? "{}" : "}");
  }

  void print_absent(const Shape::Field& field) {
    add(field.key);
    if (field.is_repeated) return add("[]");
    print_value(field, Item());
  }

  fmt::basic_memory_buffer<char, 2048> text;

 private:
  using enum Shape::Type;

  char* extend(std::size_t size) {
    text.resize(text.size() + size);
    return text.end() - size;
  }

  // Not std::ranges::copy, which GCC 12 compiles to a loop over single bytes.
  void add(std::string_view piece) { piece.copy(extend(piece.size()), piece.size()); }

  void add_number(const fmt::format_int& digits) { add({digits.data(), digits.size()}); }

  void print_elements(const Shape::Field& field, Item item) {
    const bool is_packed = !item.bytes.empty() && field.type != TYPE_MESSAGE &&
                           field.type != TYPE_STRING && field.type != TYPE_BYTES;
    do {
      print_value(field,
                  is_packed ? Item{.value = take_number(item.bytes, field.number_type())} : item);
      text.push_back(',');
    } while (is_packed && !item.bytes.empty());
  }

  void print_value(const Shape::Field& field, const Item& item) {
    if (field.type == TYPE_MESSAGE) return print(*field.message, item.bytes);
    if (field.type == TYPE_BOOL) return add(item.value != 0 ? "true" : "false");
    if (field.type == TYPE_UINT32 || field.type == TYPE_FIXED32)
      return add_number(fmt::format_int(item.value));
    if (field.type == TYPE_DOUBLE) return add_double(std::bit_cast<double>(item.value));
    const bool is_unnamed =
        item.value >= field.enum_names.size() || field.enum_names[item.value].empty();
    if (field.type == TYPE_INT32 || (field.type == TYPE_ENUM && is_unnamed)) {
      return add_number(fmt::format_int(static_cast<std::int32_t>(item.value)));
    }
    text.push_back('"');
    switch (field.type) {
      case TYPE_ENUM: add(field.enum_names[item.value]); break;
      case TYPE_STRING: add_escaped(item.bytes); break;
      case TYPE_BYTES: add_base64(item.bytes); break;
      case TYPE_INT64: add_number(fmt::format_int(static_cast<std::int64_t>(item.value))); break;
      default: add_number(fmt::format_int(item.value));
    }
    text.push_back('"');
  }

  void add_double(double number) {
    if (std::isfinite(number)) return add(fmt::to_string(number));
    add(std::isnan(number) ? R"("NaN")" : number > 0 ? R"("Infinity")" : R"("-Infinity")");
  }

  void add_escaped(std::string_view utf8) {
    for (const char byte : utf8) {
      if (byte == '"' || byte == '\\') text.push_back('\\');
      if (static_cast<std::uint8_t>(byte) < ' ' || byte == '<' || byte == '>') {
        add(fmt::format("\\u{:04x}", int{byte}));
      } else {
        text.push_back(byte);
      }
    }
  }

  void add_base64(std::string_view bytes) {
    const std::size_t with_null = (bytes.size() + 2) / 3 * 4 + 1;
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(extend(with_null)),
                    reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    text.resize(text.size() - 1);
  }
};

}  // namespace

std::string json_when_absent(const Shape::Field& field) {
  Printer printer;
  if (!field.has_presence) printer.print_absent(field);
  return fmt::to_string(printer.text);
}

void print_json(const Shape& shape, std::string_view binary, std::string& out) {
  Printer printer;
  printer.print(shape, binary);
  out.append(printer.text.data(), printer.text.size());
}

}  // namespace ttt
