#include "core/readers/folded/stacks.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"

// The format has no escapes, yet Rust and Java have semicolons within a function's name:
//
//     main;f::<[u8; 4]>;g                       three frames
//     Lshop/Cart;::add(Lshop/Item;I)V;read      two frames
//
// A "piece" is the text between two semicolons. Whether it is a whole frame shows in the next one.
namespace emberline::folded {
namespace {

/// Stands for the location of a piece that may be only the start of a frame.
constexpr auto kUnfinished = static_cast<LocationId>(UINT32_MAX);

std::string_view first_piece(std::string_view text) { return text.substr(0, text.find(';')); }

/// Returns how many more brackets `piece` opens than it closes.
std::ptrdiff_t opened(std::string_view piece, char open, char close) {
  return piece.find(open) == npos && piece.find(close) == npos
             ? 0
             : std::ranges::count(piece, open) - std::ranges::count(piece, close);
}

/// Whether `piece` has a `]` whose `[` lies before the piece.
bool closes_outer_square(std::string_view piece) {
  std::ptrdiff_t depth = 0;
  return std::ranges::any_of(piece, [&](char c) {
    depth += c == '[' ? 1 : 0;
    return c == ']' && --depth < 0;
  });
}

/// Whether `piece` is like a JVM's descriptor of a class without its `;`: `Lshop/Cart` or `LCart`.
bool is_class_descriptor(std::string_view piece) {
  return piece.size() > 1 && piece[0] == 'L' && piece.find_first_of(" :(") == npos &&
         (piece.find('/') != npos || (piece[1] >= 'A' && piece[1] <= 'Z'));
}

bool may_be_unfinished(std::string_view piece) {
  return opened(piece, '[', ']') > 0 || opened(piece, '(', ')') > 0 || is_class_descriptor(piece);
}

/// Returns the first frame of `stack`, with the semicolons that belong to its name.
std::string_view first_frame(std::string_view stack) {
  std::string_view piece = first_piece(stack);
  std::size_t size = piece.size();
  std::ptrdiff_t squares = 0;
  std::ptrdiff_t rounds = 0;
  while (size < stack.size()) {
    const std::string_view next = first_piece(stack.substr(size + 1));
    squares += opened(piece, '[', ']');
    rounds += opened(piece, '(', ')');
    const bool is_array_length = squares > 0 && closes_outer_square(next);
    const bool is_method =
        is_class_descriptor(piece) && (next.starts_with("::") || next.starts_with('.'));
    // A parameter's class ends in `;` too, and then comes the next type or the end of the list.
    const bool is_parameter = rounds > 0 && piece.find('/') != npos && piece.find(' ') == npos &&
                              next.substr(0, 1).find_first_of("BCDFIJLSZ[)") == 0;
    if (!is_array_length && !is_method && !is_parameter) break;
    size += 1 + next.size();
    piece = next;
  }
  return stack.substr(0, size);
}

}  // namespace

StackId Stacks::add(std::string_view text) {
  path_.clear();
  while (!text.empty()) {
    std::string_view frame = first_piece(text);
    LocationId location = pieces_.get(
        frame, [&] { return may_be_unfinished(trim(frame)) ? kUnfinished : location_of(frame); });
    if (location == kUnfinished) {
      frame = first_frame(text);
      location = compounds_.get(frame, [&] { return location_of(frame); });
    }
    text.remove_prefix(std::min(frame.size() + 1, text.size()));
    if (location != LocationId::none) path_.push_back(location);
    if (path_.size() > kMaxStackDepth) check_depth(path_.size());
  }
  frame_count_ += path_.size();
  return out_.stacks().from_root(path_);
}

LocationId Stacks::location_of(std::string_view frame) {
  frame = trim(frame);
  // In off-CPU profiles, `-` and `--` only separate the parts of a stack.
  if (frame.empty() || frame == "-" || frame == "--") return LocationId::none;
  SpelledFrame spelled = parse_frame_text(frame, FrameOrigin::folded, expected_);
  std::string& writer = out_.metadata().writer;
  if (writer.empty() && spelled.spelling == Spelling::name_dash_place &&
      spelled.frame.file.ends_with(".rb")) {
    writer = "rbspy";
  }
  const Frame interned = namesakes_.intern(out_.symbols(), std::move(spelled.frame));
  return out_.symbols().location({&interned, 1});
}

}  // namespace emberline::folded
