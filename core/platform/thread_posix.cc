#include <system_error>
#include <tuple>

#include <pthread.h>

#include "core/platform/thread.h"

namespace emberline::platform {

struct Thread::Running {
  pthread_t id{};
};

Thread::Thread(std::function<void()> work) : running_(std::make_unique<Running>()) {
  using Work = std::function<void()>;
  constexpr std::size_t kStackSize = std::size_t{8} << 20;
  const auto run = [](void* given) -> void* {
    (*std::unique_ptr<Work>(static_cast<Work*>(given)))();
    return nullptr;
  };
  auto owned = std::make_unique<Work>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  const int error = pthread_create(&running_->id, &attributes, run, owned.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  std::ignore = owned.release();
}

Thread::~Thread() {
  if (running_) pthread_join(running_->id, nullptr);
}

void Thread::detach() {
  pthread_detach(running_->id);
  running_.reset();
}

}  // namespace emberline::platform
