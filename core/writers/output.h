#pragma once
#include <stop_token>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/writers/writers.h"

namespace emberline {

/// Buffers small writes to a sink, which must outlive it. Each flush throws if `stop` was
/// requested.
class Output {
 public:
  Output(const Sink& sink, std::stop_token stop) : sink_(sink), stop_(std::move(stop)) {}

  void write(std::string_view text) {
    buffer_.append(text);
    if (buffer_.size() >= kChunk) flush();
  }
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  /// Call this after the last write, since the destructor does not flush.
  void flush() {
    throw_if_stopped(stop_);
    sink_(buffer_);
    buffer_.clear();
  }

 private:
  static constexpr std::size_t kChunk = std::size_t{256} << 10;
  const Sink& sink_;
  std::stop_token stop_;
  std::string buffer_;
};

}  // namespace emberline
