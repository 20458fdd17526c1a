#include "daemon/record/record.h"

#include "daemon/methods/methods.h"

namespace emberline {

void bind_record_methods(State& state) {
  state.server.router().request<ProcessesMethod>([](Nothing) {
    return Work{Lane::background,
                [](const std::stop_token&) { return record::running_processes(); }};
  });
}

}  // namespace emberline
