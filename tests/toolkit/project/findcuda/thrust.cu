// FindCUDA lists a file's headers with -D__CUDACC__, which must not send rocThrust to its CUDA back end.
#include <thrust/execution_policy.h>
