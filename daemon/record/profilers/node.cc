#include "daemon/record/profilers.h"

namespace emberline::record {

void start_node(Session& session) {
  // NODE_OPTIONS takes a backslash within quotes for an escape.
  const std::string hook = std::filesystem::path(session.hook("node_hook.cjs")).generic_string();
  session.prepend_variable("NODE_OPTIONS", "--require \"" + hook + '"', ' ');
  // What tsx has cached is without line breaks; see the hook.
  session.set_variable("TSX_DISABLE_CACHE", "1");
  if (session.measure == Measure::memory) session.set_variable("EMBERLINE_MEMORY", "1");
  session.run(session.command);
}

}  // namespace emberline::record
