#pragma once
#include <functional>
#include <string>
#include <vector>

#include "core/history/current_code.h"
#include "core/reports/code/file_report.h"
#include "core/reports/flame.h"
#include "core/view/view.h"
#include "tests/support/profiles.h"

namespace emberline::test {

/// From the inside of a JSON object: `"focus":"a","noInlines":true`. The granularity defaults to
/// `functions`.
View view_of(const std::string& fields);

/// The error that `act` throws, as `field: message`. It is empty if there is none.
std::string error_of(const std::function<void()>& act);

/// The line costs of an unchanged file that has these recorded paths.
std::vector<CurrentLineCost> line_costs(const Analysis& analysis,
                                        const std::vector<std::string>& paths);

/// A workspace whose one file, `a.c`, had the text `recorded` and is open with the text `current`.
struct EditedCode {
  EditedCode(const std::shared_ptr<const Profile>& profile, const std::string& recorded,
             const std::string& current);

  const PlacedFile& file() { return *code.in_file(path); }

  TempFolder folder;
  std::filesystem::path path;
  RecordedCode recorded_code;
  CurrentCode code;
};

/// Rows apart by ` / `: `root@0+5 / a@0+3 2more@3+2`, as name@start+width.
std::string boxes_as_text(const Flame& flame);

}  // namespace emberline::test
