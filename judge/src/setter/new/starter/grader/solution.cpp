#include <numeric>

#include "task.h"

long long total(const std::vector<int>& values) {
    return std::accumulate(values.begin(), values.end(), 0LL);
}
