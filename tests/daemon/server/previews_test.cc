#include "daemon/operations/previews.h"

#include <future>

#include <catch2/catch.hpp>

#include "core/reports/info.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

TEST_CASE("a load that goes on shows the beginning of its file, and keeps no texts for it") {
  const TempFolder folder;
  std::string text;
  for (int line = 0; line < 100; ++line) text += "main;f 1\n";
  std::promise<std::pair<LoadedInputs, double>> first;
  std::once_flag once;
  Previews previews({.sources = {folder.write("a.folded", text)}},
                    [&](LoadedInputs part, double share) {
                      std::call_once(once, [&] { first.set_value({std::move(part), share}); });
                    });
  previews.set_share(0.75);
  const auto [part, share] = first.get_future().get();
  CHECK(share == 0.25);
  CHECK(info(*part.profile).metrics.front().total == 25);
  CHECK(texts_of(part.warnings) ==
        std::vector<std::string>{
            "this is only the first 25% of the file, which is still being read"});
  CHECK(part.runs[Run::main].fingerprint.empty());
}

}  // namespace
}  // namespace emberline::test
