#include <boost/algorithm/string/replace.hpp>

#include "daemon/record/profilers.h"

namespace emberline::record {

void start_custom(Session& session) {
  const std::string output = session.part("custom.prof");
  session.set_variable("EMBERLINE_OUTPUT", output);
  Words command = session.command;
  for (std::string& word : command) boost::replace_all(word, "{output}", output);
  const platform::Ending& ending = session.run(command);
  if (ending.status == 0 && !std::filesystem::exists(output))
    throw bad_input(
        "the command wrote no profile; it must write one to {output} or $EMBERLINE_OUTPUT");
}

}  // namespace emberline::record
