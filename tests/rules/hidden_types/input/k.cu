#define CHECK(call) { cudaError_t status = call; (void)status; }
class Failure {
    cudaError_t before;

  public:
    cudaError_t cudaError() const;
};
cudaError_t Failure::cudaError() const { cudaError_t copy = before; return copy; }

void local() {
    cudaError_t cudaError = cudaGetLastError();
    cudaError_t next = cudaError ? cudaError :cudaError_t();
    CHECK(cudaError);
}

void parameter(cudaError_t cudaError) { ::cudaError_t one; cudaError_t other = (cudaError_t)cudaError; }
