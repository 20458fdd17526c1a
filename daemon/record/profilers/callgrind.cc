#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"

namespace emberline::record {

void start_callgrind(Session& session) {
  // A forked child would inherit its parent's counts, so they are written out first.
  run_wrapped(session, {.before = {session.require("valgrind"), "--tool=callgrind", "--quiet",
                                   "--dump-instr=yes", "--trace-children=yes",
                                   "--separate-threads=yes", "--dump-before=fork",
                                   "--callgrind-out-file=" + session.part("%p.callgrind")}});
}

}  // namespace emberline::record
