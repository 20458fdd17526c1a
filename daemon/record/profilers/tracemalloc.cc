#include "daemon/record/profilers.h"
#include "daemon/record/profilers/python.h"

namespace emberline::record {

void start_tracemalloc(Session& session) {
  prepare_python(session);
  session.set_variable("EMBERLINE_TRACEMALLOC", "1");
  session.run(session.command);
}

}  // namespace emberline::record
