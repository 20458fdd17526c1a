#pragma once
#include <memory>

#include "core/history/recorded_code.h"
#include "core/model/comments.h"
#include "daemon/operations/open.h"

namespace emberline {

/// The stores of a profile's recorded texts, in the user's cache folder.
inline PerRun<std::shared_ptr<KeptTexts>> kept_texts_of(const Loaded& loaded) {
  PerRun<std::shared_ptr<KeptTexts>> kept;
  for (const Run run : kRuns) {
    kept[run] =
        std::make_shared<KeptTexts>(KeptTexts::usual_folder(), loaded.runs[run].fingerprint);
  }
  return kept;
}

/// All that is needed to find the recorded texts of a profile whose source is in `folders`.
inline RecordedCode::Request source_request(const LoadedInputs& inputs,
                                            std::vector<std::filesystem::path> folders,
                                            PathSettings paths) {
  paths.program_folder =
      find_comment(inputs.runs[Run::main].comments, kSourceRootComment).value_or("");
  return {.profile = inputs.profile,
          .runs = inputs.runs,
          .versions = inputs.versions,
          .kept = kept_texts_of(inputs),
          .folders = std::move(folders),
          .paths = std::move(paths),
          .binaries = inputs.request.binary_search()};
}

}  // namespace emberline
