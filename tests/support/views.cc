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

std::string error_of(const std::function<void()>& act) try {
  act();
  return {};
} catch (const Error& error) {
  // The codec's messages are for a client's author, and name the field themselves.
  const std::string message = error.what();
  return message.starts_with(error.field()) ? message : error.field() + ": " + message;
}

std::vector<CurrentLineCost> line_costs(const Analysis& analysis,
                                        const std::vector<std::string>& paths) {
  std::map<StringId, Resolution> found;
  for (const std::string& path : paths) {
    if (const auto id = analysis.symbols().strings.find(path)) found[*id] = {.file = "/file"};
  }
  const SourceFiles files(found);
  const LineView view(analysis, {}, files);
  const auto text = std::make_shared<const std::string>(100, '\n');
  const TrackedFile file{files.recorded_paths("/file"), text, LineMap(*text, *text)};
  return FileReport(view, file).lines();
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
