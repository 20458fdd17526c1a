#include "tests/support/profiles.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/profile_builder.h"
#include "core/reports/top.h"
#include "core/view/costs.h"

namespace emberline::test {
namespace {

Frame frame_of(std::string_view text, SymbolBuilder& symbols) {
  const auto parts = split(text, '@');
  const auto place = split(parts.size() > 1 ? parts[1] : "0", ':');
  const std::string_view file = place.size() > 1 ? place[0] : "a.c";
  return {.function = symbols.function({symbols.string(parts[0]), symbols.string(file)}),
          .line = std::stoi(std::string(place.back()))};
}

void add_stack(std::string_view text, ProfileBuilder& out) {
  std::vector<LocationId> locations;
  std::vector<Label> labels;
  std::optional<std::int64_t> weight;
  for (const std::string_view word : split(trim(text), ' ')) {
    if (weight) {
      labels.push_back(out.text_label(split(word, '=')[0], split(word, '=').at(1)));
    } else if (word.find_first_not_of("-0123456789") == std::string_view::npos) {
      weight = std::stoll(std::string(word));
    } else {
      std::vector<Frame> frames;
      for (const auto frame : split(word, '|')) frames.push_back(frame_of(frame, out.symbols()));
      locations.push_back(out.symbols().location(frames));
    }
  }
  out.add_sample(out.stacks().from_root(locations), {&weight.value(), 1}, out.label_set(labels));
}

}  // namespace

std::shared_ptr<const Profile> profile_of(std::string_view stacks) {
  ProfileBuilder out;
  out.add_metric({"samples", "count"});
  for (const std::string_view stack : split(stacks, ',')) add_stack(stack, out);
  return std::make_shared<const Profile>(std::move(out).finish());
}

std::string stacks_as_text(const Analysis& analysis) {
  const FrameTree& tree = analysis.tree();
  std::map<std::string, std::int64_t> stacks;
  for (const NodeId leaf : tree.slot_node) {
    if (analysis.weights().self(leaf).width() == 0) continue;
    std::vector<std::string> names;
    for (NodeId node = leaf; node != NodeId::root; node = tree.parent[node]) {
      names.push_back(analysis.rows().printed_name(analysis.rows().of(tree.frame[node])));
    }
    stacks[join({names.rbegin(), names.rend()}, ";")] += analysis.weights().self(leaf).value();
  }
  std::vector<std::string> lines;
  lines.reserve(stacks.size());
  for (const auto& [stack, value] : stacks) lines.push_back(fmt::format("{} {}", stack, value));
  return join(lines, ", ");
}

std::string top_as_text(const Analysis& analysis) {
  std::vector<std::string> rows;
  for (const Row& row : top(analysis, {}).rows) {
    rows.push_back(fmt::format("{}={}/{}", row.name, row.self, row.total));
  }
  return join(rows, " ");
}

std::filesystem::path testdata(const std::string& name) {
  return (std::filesystem::absolute(EMBERLINE_SOURCE_DIR) / "testdata" / name).make_preferred();
}

TempFolder::TempFolder() {
  do {
    path_ = std::filesystem::canonical(std::filesystem::temp_directory_path()) /
            fmt::format("emberline-test-{:08x}", std::random_device()());
  } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string read_whole(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace emberline::test
