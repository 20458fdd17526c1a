#include <thread>

#include "core/platform/thread.h"

namespace emberline::platform {

// Every thread gets the stack that the program's header asks for, and zig's linker asks for 16 MiB.
struct Thread::Running {
  std::jthread thread;
};

Thread::Thread(std::function<void()> work)
    : running_(std::make_unique<Running>(std::jthread(std::move(work)))) {}

Thread::~Thread() = default;

void Thread::detach() { running_->thread.detach(); }

}  // namespace emberline::platform
