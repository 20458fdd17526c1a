#include "core/base/cache.h"
#include "daemon/serve.h"

int main() { emberline::serve({}, emberline::Cache::kDefaultBudget); }
