#include "tests/support/views.h"

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "protocol/codec.h"

namespace emberline::test {

View view_of(const std::string& fields) {
  View view{.granularity = Granularity::functions};
  decode(boost::json::parse("{" + fields + "}"), view, "view");
  return view;
}

std::string boxes_as_text(const Flame& flame) {
  const Boxes& boxes = flame.boxes;
  std::string text;
  for (std::size_t i = 0; i < boxes.depth.size(); ++i) {
    if (i > 0) text += boxes.depth[i] == boxes.depth[i - 1] ? " " : " / ";
    const int frame = boxes.frame[i];
    text += fmt::format("{}@{}+{}",
                        frame < 0 ? fmt::format("{}more", -frame) : flame.frames[frame].name,
                        boxes.start[i], boxes.width[i]);
  }
  return text;
}

}  // namespace emberline::test
