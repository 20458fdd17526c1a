#include "core/readers/legacy/go_comments.h"

#include <algorithm>
#include <optional>
#include <string>

#include <boost/locale/encoding_utf.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/legacy/scanner.h"

namespace emberline::legacy {
namespace {

/// Removes the next quoted string from `text`, and decodes the escapes that Go's `%q` writes.
std::optional<std::string> take_quoted(std::string_view& text) {
  std::string value;
  const std::size_t open = text.find('"');
  for (std::size_t at = open == npos ? text.size() : open + 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return value;
    }
    if (text[at] != '\\' || at + 1 == text.size()) {
      value += text[at];
      continue;
    }
    const char kind = text[++at];
    const std::size_t width = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    std::uint32_t code = 0;
    Scanner(text.substr(at + 1, width)).number(code, 16);
    at += width;
    if (width == 0) {
      const std::size_t control = std::string_view("abtnvfr").find(kind);
      value += control == npos ? kind : static_cast<char>('\a' + control);
    } else if (kind == 'x') {
      value += static_cast<char>(code);
    } else {
      value += boost::locale::conv::utf_to_utf<char>(std::u32string(1, code));
    }
  }
  return std::nullopt;
}

}  // namespace

void GoComments::add(std::string_view comment) {
  Scanner scan(comment);
  scan.take("#");
  if (scan.take("labels:")) {
    std::string_view rest = scan.rest();
    while (const auto key = take_quoted(rest)) {
      const auto value = take_quoted(rest);
      if (value && !value->empty()) labels_.push_back(out_.text_label(*key, *value));
      if (labels_.size() > kMaxStackDepth) {
        throw Error(ErrorKind::over_limit, "a record has more than 1,000,000 labels");
      }
    }
    return;
  }

  Call call;
  if (!scan.rest().starts_with("0x") || !scan.hex(call.address) || call.address == 0) return;
  call.entry = call.address;
  if (const std::size_t plus = scan.rest().find("+0x"); plus != npos) {
    Scanner after(scan.rest().substr(plus + 1));
    std::uint64_t offset = 0;
    after.hex(offset);
    call.entry -= offset;
    std::string_view file = after.rest();
    const std::size_t colon = file.rfind(':');
    if (colon != npos && Scanner(file.substr(colon + 1)).number(call.frame.line)) {
      file = file.substr(0, colon);
    }
    call.frame.line = std::max(call.frame.line, 0);
    SymbolBuilder& symbols = out_.symbols();
    call.frame.function =
        symbols.function({symbols.string(scan.rest().substr(0, plus)), symbols.string(file)});
  }
  calls_.push_back(call);
  check_depth(calls_.size());
}

void GoComments::clear() {
  previous_had_calls_ = !calls_.empty();
  calls_.clear();
  labels_.clear();
}

bool GoComments::lack_outer_frames(const std::vector<std::uint64_t>& leaf_first) const {
  if (calls_.empty()) return previous_had_calls_ && !leaf_first.empty();
  // A comment's address is the record's return address minus 1. Beyond the last comment there
  // should be only one frame, `runtime.goexit`.
  const auto outermost =
      std::ranges::find(leaf_first.rbegin(), leaf_first.rend(), calls_.back().address + 1);
  return outermost != leaf_first.rend() && outermost - leaf_first.rbegin() > 1;
}

std::vector<LocationId> GoComments::locations() const {
  const auto is_named = [](const Call& call) { return call.frame.function != FunctionId::unknown; };
  if (std::ranges::none_of(calls_, is_named)) return {};

  std::vector<LocationId> found;
  std::vector<Frame> frames;
  for (auto outer = calls_.rbegin(); outer != calls_.rend();) {
    frames.clear();
    if (is_named(*outer)) frames.push_back(outer->frame);
    // A callee with its caller's entry address was inlined, unless it also has the same name, which
    // is recursion.
    auto inner = outer + 1;
    while (inner != calls_.rend() && inner->entry == outer->entry && is_named(*inner) &&
           inner->frame.function != outer->frame.function) {
      frames.push_back((inner++)->frame);
    }
    found.push_back(out_.symbols().location(frames, MappingId::none, (inner - 1)->address));
    outer = inner;
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace emberline::legacy
