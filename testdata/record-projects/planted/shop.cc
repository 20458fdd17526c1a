#include <chrono>
#include <string>
#include <thread>
#include <vector>

std::vector<char> catalogue;
std::vector<std::string>* receipts = new std::vector<std::string>;
char* volatile last;

__attribute__((noinline)) void load_catalogue() {
  catalogue.resize(3'000'000);  // cache
  last = catalogue.data();
}

__attribute__((noinline)) void print_receipt(int order) {
  std::string draft(200'000, 'x');
  last = draft.data();
  receipts->emplace_back(50'000, static_cast<char>(order));  // leak
}

__attribute__((noinline)) void charge_card() {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));  // wait
  last = nullptr;
}

int main() {
  receipts->reserve(200);
  for (int order = 0; order < 100; ++order) {
    if (order == 20) load_catalogue();
    print_receipt(order);
    charge_card();
  }
}
