#pragma once
#include <memory>
#include <string>
#include <vector>

#include "core/model/profile.h"
#include "tests/core/view/naive.h"

// Random profiles and views for a RapidCheck property. A failing case shrinks to the few samples
// and fields that matter.
namespace emberline::test {

std::vector<naive::Sample> random_samples();
std::shared_ptr<const Profile> build_profile(const std::vector<naive::Sample>& samples);
/// One line for each sample, for the log of a failure.
std::string samples_as_text(const std::vector<naive::Sample>& samples);

/// Changes to a view, each in the form `"focus":"^[AB]$"`. Any field of `View` can occur.
std::vector<std::string> random_view_changes();

}  // namespace emberline::test
