#include "daemon/cli/run.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  return emberline::run_command_line({argv + 1, argv + argc});
}
