// libFuzzer's entry points: `emberline_fuzz --target=NAME [libFuzzer's arguments]`.
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>

#include <fmt/format.h>
#include <sys/time.h>

#include "tests/fuzz/mutations.h"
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
  std::string after(before);
  if (target->name == "pprof" && random() % 8 != 0) {
    mutate_protobuf(after, random);
  } else if (size > 0 && before.find('\0') == std::string_view::npos && random() % 3 == 0) {
    mutate_text(after, random);
  }
  if (after != before) return after.copy(reinterpret_cast<char*>(data), room);
  return LLVMFuzzerMutate(data, size, room);
}
// NOLINTEND(readability-identifier-naming)
