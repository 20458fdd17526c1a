#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/io/input.h"

namespace emberline {

/// One message's body, or what was wrong with its frame.
struct Framed {
  std::string body;
  std::string problem;
};

/// Reads the next `Content-Length` frame; nothing at the end of the input. It never waits for more
/// bytes than the frame has.
class FrameReader {
 public:
  explicit FrameReader(Input& in) : in_(in) {}
  std::optional<Framed> next();

 private:
  /// False at the end of the input.
  bool read_line(std::string& line);
  bool find_next_header();
  Framed lost(std::string problem);

  Input& in_;
  /// After a bad frame, all up to the next `Content-Length` is passed over.
  bool lost_ = false;
};

std::string frame(std::string_view body);

}  // namespace emberline
