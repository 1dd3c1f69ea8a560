// Nothing here is reported.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda.h>
#include <map>

cublasOperation_t choice(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }
bool compared(cublasOperation_t op) { return op != CUBLAS_OP_N; }
int labels(cublasOperation_t op) { switch (op) { case CUBLAS_OP_T: return 1; default: return 0; } }
int offset(cublasOperation_t op) { return op - CUBLAS_OP_N; }
int mapped(std::map<cublasOperation_t, int>& costs, cublasOperation_t op) { return costs[op]; }
bool null(const cublasOperation_t* op) { return !op; }
int same_name(int op) { return op ? 1 : 2; }

// Success is 0 on both sides, and most of the runtime's errors keep their numbers.
void failed(cublasStatus_t status) { if (status) printf("%d\n", (int)status); }
bool out_of_memory(cudaError_t error) { return error == 2; }
cudaError_t returned(int code) { return (cudaError_t)code; }

// One enum of CUDA's becomes another, and a class converts to one.
CUdevice_attribute for_driver(::cudaDeviceAttr attribute) { return static_cast<CUdevice_attribute>(attribute); }
struct Plain { operator ::cublasOperation_t() const { return CUBLAS_OP_N; } };
