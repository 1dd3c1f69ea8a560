// The host's side of `printf`, `assert` and `malloc` in kernels, whose device side is ROCm's own code.
#pragma once

namespace sim {

void* host_call_buffer();
void* device_heap();
// Answers the requests that are in the buffer.
void serve_host_calls();

}  // namespace sim
