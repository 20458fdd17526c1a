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
  const Symbols& symbols = analysis.symbols();
  PlacedFile file;
  for (const FrameId id : ids(symbols.frames)) {
    const Frame& frame = symbols.frames[id];
    if (frame.line == 0 || std::ranges::count(paths, symbols.strings[frame.file]) == 0) continue;
    for (const Run run : kRuns) file.frames[run][id] = {FramePlace::Fate::same, frame.line};
  }
  return emberline::line_costs({analysis, {}}, file).lines;
}

EditedCode::EditedCode(const std::shared_ptr<const Profile>& profile, const std::string& recorded,
                       const std::string& current)
    : path(folder.write("a.c", recorded)),
      recorded_code(
          {.profile = profile,
           .kept = {std::make_shared<KeptTexts>("", ""), std::make_shared<KeptTexts>("", "")},
           .folders = {folder.path()},
           .binaries = {.options = {{.run_tools = false}}}},
          find_sources(profile->symbols, {folder.path()})),
      code(recorded_code, {{{path, std::make_shared<const std::string>(current)}}}, {}) {}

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
