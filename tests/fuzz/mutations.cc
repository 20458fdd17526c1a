#include "tests/fuzz/mutations.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/readers/pprof/wire.h"

namespace emberline::fuzz {
namespace {

void set_extreme_number(std::string& text, std::minstd_rand& random) {
  constexpr std::array kNumbers{"0",
                                "-1",
                                "2147483647",
                                "4294967295",
                                "4294967294",
                                "4611686018427387904",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "9223372036854775",
                                "-9223372036854775",
                                "18446744073709551615",
                                "1e308",
                                "1e999",
                                "1e-300",
                                "0.000000001",
                                "ffffffffffffffff"};
  const std::size_t start = text.find_first_of("0123456789", random() % text.size());
  if (start == std::string::npos) return;
  const std::size_t first = text.find_last_not_of("0123456789", start) + 1;
  text.replace(first, text.find_first_not_of("0123456789.", first) - first,
               kNumbers[random() % kNumbers.size()]);
}

/// Copies or removes what lies between two like separators.
void move_record(std::string& text, std::minstd_rand& random) {
  const std::size_t start = text.find_first_of("\n,;{<", random() % text.size());
  if (start == std::string::npos) return;
  const char separator = text[start];
  const std::string record = text.substr(start, text.find(separator, start + 1) - start);
  if (random() % 3 == 0) {
    text.erase(start, record.size());
  } else {
    text.insert(std::min(text.find(separator, random() % text.size()), start), record);
  }
}

std::string as_varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

/// Small, or near a power of two of either sign.
std::uint64_t edge_number(std::minstd_rand& random) {
  if (random() % 2 == 0) return random() % 16;
  const int shift =
      random() % 2 == 0 ? 60 + static_cast<int>(random() % 4) : static_cast<int>(random() % 64);
  const std::uint64_t size = (std::uint64_t{1} << shift) - random() % 2;
  return random() % 4 == 0 ? -size : size;
}

}  // namespace

void mutate_text(std::string& text, std::minstd_rand& random) {
  (random() % 2 == 0 ? set_extreme_number : move_record)(text, random);
}

void mutate_protobuf(std::string& message, std::minstd_rand& random) {
  struct Part {
    wire::Field field;
    std::string_view payload;
    std::string_view whole;
  };
  /// What stands around the message at hand, outermost first.
  struct Around {
    std::string before;
    std::string after;
  };
  std::vector<Around> path;
  for (bool descends = true; descends;) {
    std::vector<Part> parts;
    const bool is_message = wire::for_each_field(message, [&](const auto&... part) {
      parts.push_back({part...});
      return true;
    });
    if (!is_message || parts.empty()) {
      // A string, or packed numbers.
      message.replace(random() % (message.size() + 1), 1, as_varint(edge_number(random)));
      break;
    }
    const auto [field, payload, whole] = parts[random() % parts.size()];
    const auto at = static_cast<std::size_t>(whole.data() - message.data());
    const std::string tag = as_varint(field.number << 3 | field.type);
    const unsigned choice = random() % 8;
    descends = choice > 2 && field.type == wire::kBytes;
    if (descends) {
      path.push_back({message.substr(0, at) + tag, message.substr(at + whole.size())});
      message = std::string(payload);
    } else if (choice < 2) {
      message.replace(at, choice * whole.size(), choice == 0 ? std::string(whole) : "");
    } else if (choice == 2) {
      message += as_varint((1 + random() % 15) << 3) + as_varint(edge_number(random));
    } else {
      message.replace(at, whole.size(), tag + as_varint(edge_number(random)));
    }
  }
  for (; !path.empty(); path.pop_back()) {
    message.insert(0, path.back().before + as_varint(message.size())).append(path.back().after);
  }
}

}  // namespace emberline::fuzz
