#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"

namespace emberline::record {

void start_dhat(Session& session) {
  run_wrapped(
      session,
      {.before = {session.require("valgrind"), "--tool=dhat", "--quiet", "--trace-children=yes",
                  "--child-silent-after-fork=yes", "--num-callers=100",
                  "--fullpath-after=", "--dhat-out-file=" + session.part("%p.dhat")}});
}

}  // namespace emberline::record
