class Failure {
    cudaError_t before;

  public:
    cudaError_t cudaError() const { return after; }
  private:cudaError_t after;
};

void local() {
    cudaError_t cudaError = cudaGetLastError();
    cudaError_t next = cudaError_t(cudaError + 1);
}

void parameter(cudaError_t cudaError) { ::cudaError_t one; cudaError_t other = cudaError; }

// Left alone: nothing hides the type here.
cudaError_t plain(cudaError error) { cudaError_t copy = error; return copy; }
