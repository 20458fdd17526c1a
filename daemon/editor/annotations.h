#pragma once
#include <stop_token>

#include "daemon/state/snapshot.h"
#include "protocol/annotation_methods.h"
#include "protocol/editor_methods.h"

// The cost column and its companions, for an editor that draws them itself. These functions may
// wait for the search for source files.
namespace emberline {

/// The cost column of one file, with warnings about how far its lines can be trusted.
FileAnnotations annotate(const ShownProfile& from, const LineView& view, const PlacedFile& file);

/// The first `limit` of the lines that `rank_lines` gives, with their text.
HotLines hottest_lines(const LineView& view, CurrentCode& code, std::size_t limit);

// The answers to the `annotations/` methods.
FileAnnotations file_annotations(const ShownProfile& from, const FileParams& params,
                                 const std::stop_token& stop);
HotLines hot_lines(const ShownProfile& from, const HotLinesParams& params,
                   const std::stop_token& stop);
CallPath call_path(const ShownProfile& from, const LineParams& params, const std::stop_token& stop);

}  // namespace emberline
