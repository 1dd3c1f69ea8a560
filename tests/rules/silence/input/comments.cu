#include <cuda_runtime.h>

void silenced() {
    cudaUnbindTexture(0);  // hipify-rs: ignore
    // hipify-rs: ignore
    cudaUnbindTexture(0);
    cudaUnbindTexture(0);  /* hipify-rs: ignore[deprecated-name] */
    cudaUnbindTexture(0); cudaFuncGetParamInfo(0, 0, 0, 0);  // hipify-rs: ignore[deprecated-name, missing-name]
}

void reported() {
    // A comment after code covers only its own line.
    cudaFree(0);  // hipify-rs: ignore
    cudaUnbindTexture(0);

    // Another code, a code that does not exist, another verb, and a string.
    cudaUnbindTexture(0);  // hipify-rs: ignore[missing-name]
    cudaUnbindTexture(0);  // hipify-rs: ignore[deprecated]
    cudaUnbindTexture(0);  // hipify-rs: ignored
    cudaUnbindTexture(0); puts("hipify-rs: ignore");
}
