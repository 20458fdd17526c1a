#pragma once
#include <string>
#include <vector>

#include "core/reports/lines.h"
#include "protocol/query.h"

// From a profile to local source files.
namespace emberline {

struct LineCostsParams : Query {
  std::string uri;
};
EMBERLINE_STRUCT(LineCostsParams, (Query), (uri))
EMBERLINE_STRUCT(LineCost, (Costs), (line))
struct LineCosts : Summary {
  std::vector<LineCost> lines;
};
EMBERLINE_STRUCT(LineCosts, (Summary), (lines))
EMBERLINE_REQUEST(LineCostsMethod, "source/lineCosts", LineCostsParams, Reply<LineCosts>);

using SourceMethods = MethodList<LineCostsMethod>;

}  // namespace emberline
