// libFuzzer's entry points: `emberline_fuzz --target=NAME [libFuzzer's arguments]`.
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>

#include <fmt/format.h>
#include <sys/time.h>

#include "tests/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

using namespace emberline::fuzz;

const Target* target = nullptr;
Effort effort = Effort::quick;

/// libFuzzer's own timeout goes by the clock, and so takes a busy machine for a slow input.
void abort_after_cpu_seconds(int seconds) {
  std::signal(SIGPROF, [](int) { std::abort(); });
  const itimerval once{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &once, nullptr);
}

/// Changing bytes seldom turns a number in a text into one at the edge of a type.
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

/// Copies or removes what lies between two like separators, which tends to keep the syntax whole.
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

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view kOption = "--target=";
  for (const std::string_view argument : std::span(*arguments, *count).subspan(1)) {
    if (argument.starts_with(kOption)) target = find_target(argument.substr(kOption.size()));
    // A file instead of a folder is a finding to be repeated or made smaller.
    std::error_code ignored;
    if (std::filesystem::is_regular_file(argument, ignored)) effort = Effort::thorough;
  }
  if (target != nullptr) return 0;
  for (const Target& known : targets()) fmt::print("{}\n", known.name);
  std::exit(*count == 1 ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  abort_after_cpu_seconds(effort == Effort::quick ? 3 : 60);
  const bool is_own = target->run({reinterpret_cast<const char*>(data), size}, effort);
  abort_after_cpu_seconds(0);
  // -1 keeps an input out of the corpus.
  return is_own ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view before(reinterpret_cast<const char*>(data), size);
  if (size > 0 && before.find('\0') == std::string_view::npos && random() % 3 == 0) {
    std::string text(before);
    (random() % 2 == 0 ? set_extreme_number : move_record)(text, random);
    if (text != before) return text.copy(reinterpret_cast<char*>(data), room);
  }
  return LLVMFuzzerMutate(data, size, room);
}
// NOLINTEND(readability-identifier-naming)
