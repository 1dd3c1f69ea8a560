// Each function or variable here is reported.
#include <cublas_v2.h>
#include <vector>

cublasOperation_t cast(bool transposed) { return (cublasOperation_t)transposed; }
cublasOperation_t named_cast(int code) { return static_cast<cublasOperation_t>(code); }
cublasFillMode_t constant() { return cublasFillMode_t(1); }
int choice(cublasOperation_t op, int m, int k) { return op ? k : m; }
bool negated(cublasSideMode_t side) { return !side; }
bool compared(cublasOperation_t op) { return op == 0; }
char letter(cublasOperation_t op) { return "NTC"[op]; }
int labels(cublasDiagType_t diagonal) { switch (diagonal) { case 1: return 1; default: return 0; } }
struct Problem { cublasOperation_t first; };
int member(const Problem& problem) { if (problem.first) return 1; return 0; }
using Operation = cublasOperation_t;
int aliased(Operation second) { return second * 2; }
bool status(cublasStatus_t result) { return result == 7; }
void attribute(int* threads) { cudaDeviceGetAttribute(threads, (cudaDeviceAttr)1, 0); }
cublasOperation_t zeroed{};
int cost(const std::vector<int>& costs, cublasOperation_t op) { return costs[op]; }
