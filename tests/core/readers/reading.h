#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/limits.h"
#include "core/model/profile.h"

namespace emberline::test {

struct Read {
  Profile profile;
  /// Joined by `; `.
  std::string warnings;
};
Read read_bytes(std::string bytes, const std::filesystem::path& path = {},
                const Limits& limits = {});

/// A metric's stacks, merged and sorted: `main@a.c:3;outer|inlined 5 thread=main, …`. A frame has
/// its place if it has one, and `+c`, `+gc`, `+dispatch` or `+inlined` for its flags. An empty
/// `metric` is the default one.
std::string stacks_of(const Profile& profile, std::string_view metric = {});

/// The text of the error that reading gives; empty if it gives none.
std::string error_of(std::string bytes, const Limits& limits = {});

/// A row of a table of cases.
struct ReadCase {
  std::string why;
  std::string input;
  std::string stacks;
  /// A part of the warnings; empty if there must be none.
  std::string warning;
  std::string metric;
};
void check_cases(const std::vector<ReadCase>& cases);
/// Returns `text` as it is, with Windows line ends, with a byte-order mark, and with blank lines.
std::vector<std::string> saved_forms_of(const std::string& text);
/// Like `check_cases`, for each of the `saved_forms_of` each input.
void check_dialect_cases(const std::vector<ReadCase>& cases);

std::string gzipped(std::string_view bytes);
/// As a streaming writer makes it, with each entry's checksum after its data.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& entries);
std::string as_utf16(std::string_view text, bool big_endian = false);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// Lets JSON be written with single quotes.
std::string json(std::string_view text);

/// The bytes of a number, lowest first.
template <class T>
std::string bytes_of_number(T number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace emberline::test
