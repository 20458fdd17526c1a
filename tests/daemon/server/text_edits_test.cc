#include "daemon/state/text_edits.h"

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "core/base/text.h"
#include "core/io/text_file.h"

namespace emberline::test {
namespace {

std::string random_text() {
  const auto bit = rc::gen::element<std::string>("a", "bc", "é", "😀", "\n", "\r", "\r\n");
  return join(*rc::gen::container<std::vector<std::string>>(bit), "");
}

Position random_position() {
  return {*rc::gen::inRange<std::uint32_t>(0, 30), *rc::gen::inRange<std::uint32_t>(0, 8)};
}

TEST_CASE("a batch of edits") {
  rc::prop("gives the same text as applying each to a plain string", [] {
    const std::string before = random_text();
    std::string expected = before;
    std::vector<ContentChange> edits(*rc::gen::inRange<std::size_t>(0, 20));
    for (ContentChange& edit : edits) {
      edit.text = *rc::gen::scale(0.1, rc::gen::exec(random_text));
      const Range& range = edit.range.emplace(Range{random_position(), random_position()});
      const std::size_t start = offset_of(expected, range.start.line, range.start.character);
      const std::size_t end = offset_of(expected, range.end.line, range.end.character);
      expected.replace(start, std::max(start, end) - start, edit.text);
    }
    RC_ASSERT(apply_edits(before, edits) == expected);
  });
}

}  // namespace
}  // namespace emberline::test
