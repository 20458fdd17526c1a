#include "daemon/cli/terminal.h"

#include <cstdio>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"
#include "daemon/briefs/brief.h"

namespace emberline {
namespace {

bool takes_escape_codes(const platform::File& stream) {
  return stream.is_terminal() && platform::variable("TERM") != "dumb";
}

}  // namespace

void tell_user(std::string_view prefix, std::string_view message) {
  std::fputs(fmt::format("emberline: {}{}\n", prefix, inert_line(message)).c_str(), stderr);
}

bool wants_color(const Invocation& invocation) {
  if (invocation.color != Color::auto_) return invocation.color == Color::always;
  return invocation.output.empty() && platform::variable("NO_COLOR").empty() &&
         takes_escape_codes(platform::File::standard_output());
}

ProgressBar::ProgressBar() : enabled_(takes_escape_codes(platform::File::standard_error())) {}

ProgressBar::~ProgressBar() {
  if (!shown_.empty()) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(const std::string& message, double share) {
  constexpr auto kPatience = std::chrono::milliseconds(200);
  constexpr int kWidth = 30;
  if (!enabled_ || std::chrono::steady_clock::now() - started_ < kPatience) return;
  const std::string bar = fmt::format("\r[{:{}}] {:3.0f}% {}\x1b[K",
                                      std::string(static_cast<std::size_t>(share * kWidth), '#'),
                                      kWidth, share * 100, printable(message));
  if (bar != shown_) std::fputs((shown_ = bar).c_str(), stderr);
}

std::string short_path(const std::filesystem::path& file) {
  const std::filesystem::path relative = file.lexically_relative(std::filesystem::current_path());
  return printable((relative.empty() || *relative.begin() == ".." ? file : relative).string());
}

}  // namespace emberline
