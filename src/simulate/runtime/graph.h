// A piece of work for a stream, and graphs of such pieces.
#pragma once
#include <memory>

#include "block.h"

namespace sim {

struct Operation {
    hipGraphNodeType type;
    std::function<void()> work;
    // Of a kernel: what runs, and what the host knows it by.
    std::shared_ptr<Launch> launch = nullptr;
    const void* function = nullptr;
    // Of an allocation.
    void* address = nullptr;
};

// These check their arguments, and throw.
Operation kernel_operation(const hipKernelNodeParams& what);
Operation host_operation(hipHostFn_t function, void* data);
Operation copy_operation(void* to, const void* from, size_t size, hipMemcpyKind kind);
Operation copy_operation(const hipMemcpy3DParms* what);
Operation fill_operation(const hipMemsetParams& what);
Operation allocate_operation(size_t size);
Operation free_operation(void* address);
char* within_symbol(const void* symbol, size_t offset, size_t size);

struct Node {
    Operation operation;
    std::vector<Node*> after;
    // The node that this was copied from.
    const Node* original = nullptr;
    bool enabled = true;
    // What `hipGraphKernelNodeGetParams` points to.
    std::vector<void*> arguments = {};
};

struct Graph {
    std::vector<std::unique_ptr<Node>> nodes;

    Node* add(Operation operation, std::vector<Node*> after);
    // The nodes behind handles, which must be this graph's.
    std::vector<Node*> own(const hipGraphNode_t* handles, size_t count) const;
    std::vector<Node*> leaves() const;
    Graph* clone() const;
    Node& copy_of(hipGraphNode_t original) const;
    // Runs the nodes as they are now, one after another. Throws if they form a cycle.
    Operation as_operation() const;
};

}  // namespace sim
