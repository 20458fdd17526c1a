#include "daemon/record/profilers.h"
#include "daemon/record/profilers/python.h"

namespace emberline::record {

void start_cprofile(Session& session) {
  prepare_python(session);
  session.set_variable("EMBERLINE_CPROFILE", "1");
  session.run(session.command);
}

}  // namespace emberline::record
