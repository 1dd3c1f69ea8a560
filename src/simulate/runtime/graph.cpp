#include "graph.h"

#include <algorithm>

#include "streams.h"

namespace sim {

Node* Graph::add(Operation operation, std::vector<Node*> after) {
    return nodes.emplace_back(new Node{std::move(operation), std::move(after)}).get();
}

std::vector<Node*> Graph::own(const hipGraphNode_t* handles, size_t count) const {
    require(handles || !count);
    std::vector<Node*> found;
    for (size_t i = 0; i < count; i++) {
        found.push_back(reinterpret_cast<Node*>(handles[i]));
        require(std::any_of(nodes.rbegin(), nodes.rend(), [&](auto& node) { return node.get() == found.back(); }));
    }
    return found;
}

std::vector<Node*> Graph::leaves() const {
    std::set<Node*> followed;
    for (auto& node : nodes) followed.insert(node->after.begin(), node->after.end());
    std::vector<Node*> found;
    for (auto& node : nodes)
        if (!followed.count(node.get())) found.push_back(node.get());
    return found;
}

Graph* Graph::clone() const {
    Graph* copy = new Graph();
    std::map<const Node*, Node*> copies;
    for (auto& node : nodes) (copies[node.get()] = copy->add(node->operation, node->after))->original = node.get();
    for (auto& node : copy->nodes)
        for (Node*& earlier : node->after) earlier = copies[earlier];
    return copy;
}

Node& Graph::copy_of(hipGraphNode_t original) const {
    for (auto& node : nodes)
        if (node->original == reinterpret_cast<Node*>(original)) return *node;
    throw hipErrorInvalidValue;
}

Operation Graph::as_operation() const {
    std::map<const Node*, size_t> missing;
    std::multimap<const Node*, const Node*> followers;
    std::vector<const Node*> ready;
    for (auto& node : nodes) {
        if (!(missing[node.get()] = node->after.size())) ready.push_back(node.get());
        for (const Node* earlier : node->after) followers.insert({earlier, node.get()});
    }
    // Of the nodes that may run, the newest goes first, so that a missing edge shows.
    std::vector<std::function<void()>> steps;
    size_t count = 0;
    for (; !ready.empty(); count++) {
        const Node* node = ready.back();
        ready.pop_back();
        if (node->enabled && node->operation.work) steps.push_back(node->operation.work);
        for (auto [edge, end] = followers.equal_range(node); edge != end; edge++)
            if (--missing[edge->second] == 0) ready.push_back(edge->second);
    }
    require(count == nodes.size());
    return {hipGraphNodeTypeGraph, [steps] {
                for (auto& step : steps) step();
            }};
}

namespace {

template <class Handle>
Graph& graph_of(Handle handle) {
    require(handle);
    return *reinterpret_cast<Graph*>(handle);
}

Node& node_of(hipGraphNode_t handle) {
    require(handle);
    return *reinterpret_cast<Node*>(handle);
}

template <class T>
const T& given(const T* parameters) {
    require(parameters);
    return *parameters;
}

// With no array, only the count is asked for.
void list(const std::vector<Node*>& nodes, hipGraphNode_t* array, size_t* count) {
    require(count);
    for (size_t i = 0; array && i < *count; i++) give(array + i, i < nodes.size() ? nodes[i] : nullptr);
    *count = array ? std::min(*count, nodes.size()) : nodes.size();
}

void replace(Node& node, Operation operation) {
    require(node.operation.type == operation.type);
    node.operation = std::move(operation);
}

}  // namespace
}  // namespace sim

using namespace sim;

#define NEW_NODE hipGraphNode_t *result, hipGraph_t graph, const hipGraphNode_t *after, size_t count
#define ADD(operation) api([&] { give(result, graph_of(graph).add(operation, graph_of(graph).own(after, count))); })

// Each kind of node is added, changed in a graph, and changed in an instance of one.
#define NODE_FUNCTIONS(Kind, suffix, operation, ...)                                                                  \
    hipError_t hipGraphAdd##Kind##Node##suffix(NEW_NODE, __VA_ARGS__) { return ADD(operation); }                      \
    hipError_t hipGraph##Kind##NodeSetParams##suffix(hipGraphNode_t node, __VA_ARGS__) {                              \
        return api([&] { replace(node_of(node), operation); });                                                       \
    }                                                                                                                 \
    hipError_t hipGraphExec##Kind##NodeSetParams##suffix(hipGraphExec_t instance, hipGraphNode_t node, __VA_ARGS__) { \
        return api([&] { replace(graph_of(instance).copy_of(node), operation); });                                    \
    }
NODE_FUNCTIONS(Kernel, , kernel_operation(given(what)), const hipKernelNodeParams* what)
NODE_FUNCTIONS(Memset, , fill_operation(given(what)), const hipMemsetParams* what)
NODE_FUNCTIONS(Host, , host_operation(given(what).fn, what->userData), const hipHostNodeParams* what)
NODE_FUNCTIONS(Memcpy, 1D, copy_operation(to, from, size, kind), void* to, const void* from, size_t size,
               hipMemcpyKind kind)
NODE_FUNCTIONS(Memcpy, ToSymbol, copy_operation(within_symbol(to, offset, size), from, size, kind), const void* to,
               const void* from, size_t size, size_t offset, hipMemcpyKind kind)
NODE_FUNCTIONS(Memcpy, FromSymbol, copy_operation(to, within_symbol(from, offset, size), size, kind), void* to,
               const void* from, size_t size, size_t offset, hipMemcpyKind kind)

hipError_t hipGraphAddMemcpyNode(NEW_NODE, const hipMemcpy3DParms* what) { return ADD(copy_operation(what)); }
hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const hipMemcpy3DParms* what) {
    return api([&] { replace(node_of(node), copy_operation(what)); });
}
hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t instance, hipGraphNode_t node, hipMemcpy3DParms* what) {
    return api([&] { replace(graph_of(instance).copy_of(node), copy_operation(what)); });
}
hipError_t hipGraphAddEmptyNode(NEW_NODE) { return ADD((Operation{hipGraphNodeTypeEmpty, nullptr})); }
hipError_t hipGraphAddChildGraphNode(NEW_NODE, hipGraph_t child) { return ADD(graph_of(child).as_operation()); }
hipError_t hipGraphAddMemFreeNode(NEW_NODE, void* address) { return ADD(free_operation(address)); }
hipError_t hipGraphAddMemAllocNode(NEW_NODE, hipMemAllocNodeParams* what) {
    hipError_t error = ADD(allocate_operation(given(what).bytesize));
    if (error == hipSuccess) what->dptr = node_of(*result).operation.address;
    return error;
}

hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t handle, hipKernelNodeParams* result) {
    return api([&] {
        Node& node = node_of(handle);
        require(result && node.operation.launch);
        Launch& launch = *node.operation.launch;
        node.arguments.clear();
        for (auto& argument : launch.kernel->arguments) node.arguments.push_back(&launch.arguments[argument.offset]);
        void* function = const_cast<void*>(node.operation.function);
        *result = {launch.block, nullptr, function, launch.grid, node.arguments.data(), launch.dynamic_shared};
    });
}
hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType* type) {
    return api([&] { give(type, node_of(node).operation.type); });
}
hipError_t hipGraphNodeSetEnabled(hipGraphExec_t instance, hipGraphNode_t node, unsigned enabled) {
    return api([&] { graph_of(instance).copy_of(node).enabled = enabled; });
}
hipError_t hipGraphNodeGetEnabled(hipGraphExec_t instance, hipGraphNode_t node, unsigned* enabled) {
    return api([&] { give(enabled, graph_of(instance).copy_of(node).enabled); });
}
hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t* array, size_t* count) {
    return api([&] { list(node_of(node).after, array, count); });
}

hipError_t hipGraphCreate(hipGraph_t* result, unsigned flags) {
    return api([&] { require(flags == 0), give(result, new Graph()); });
}
hipError_t hipGraphDestroy(hipGraph_t graph) {
    return api([&] { delete &graph_of(graph); });
}
hipError_t hipGraphClone(hipGraph_t* result, hipGraph_t graph) {
    return api([&] { give(result, graph_of(graph).clone()); });
}
hipError_t hipGraphNodeFindInClone(hipGraphNode_t* result, hipGraphNode_t original, hipGraph_t clone) {
    return api([&] { give(result, &graph_of(clone).copy_of(original)); });
}
hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* array, size_t* count) {
    return api([&] {
        std::vector<Node*> all;
        for (auto& node : graph_of(graph).nodes) all.push_back(node.get());
        list(all, array, count);
    });
}
hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t* array, size_t* count) {
    return api([&] {
        std::vector<Node*> roots;
        for (auto& node : graph_of(graph).nodes)
            if (node->after.empty()) roots.push_back(node.get());
        list(roots, array, count);
    });
}
hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to, size_t* count) {
    return api([&] {
        std::vector<Node*> starts, ends;
        for (auto& node : graph_of(graph).nodes)
            for (Node* earlier : node->after) starts.push_back(earlier), ends.push_back(node.get());
        size_t room = given(count);
        list(starts, from, &room), list(ends, to, count);
    });
}
hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                   size_t count) {
    return api([&] {
        auto starts = graph_of(graph).own(from, count), ends = graph_of(graph).own(to, count);
        for (size_t i = 0; i < count; i++) ends[i]->after.push_back(starts[i]);
    });
}
hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                      size_t count) {
    return api([&] {
        auto starts = graph_of(graph).own(from, count), ends = graph_of(graph).own(to, count);
        for (size_t i = 0; i < count; i++) {
            auto edge = std::find(ends[i]->after.begin(), ends[i]->after.end(), starts[i]);
            require(edge != ends[i]->after.end());
            ends[i]->after.erase(edge);
        }
    });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* result, hipGraph_t graph, unsigned long long) {
    return api([&] { graph_of(graph).as_operation(), give(result, graph_of(graph).clone()); });
}
hipError_t hipGraphInstantiate(hipGraphExec_t* result, hipGraph_t graph, hipGraphNode_t*, char*, size_t) {
    return hipGraphInstantiateWithFlags(result, graph, 0);
}
hipError_t hipGraphExecDestroy(hipGraphExec_t instance) {
    return api([&] { delete &graph_of(instance); });
}
hipError_t hipGraphUpload(hipGraphExec_t instance, hipStream_t stream) {
    return api([&] { graph_of(instance), stream_of(stream); });
}
hipError_t hipGraphLaunch(hipGraphExec_t instance, hipStream_t stream) {
    return api([&] { submit(stream, graph_of(instance).as_operation()); });
}

hipError_t hipGraphExecUpdate(hipGraphExec_t instance, hipGraph_t graph, hipGraphNode_t* culprit,
                              hipGraphExecUpdateResult* result) {
    return api([&] {
        auto &old = graph_of(instance).nodes, &fresh = graph_of(graph).nodes;
        give(culprit, nullptr), give(result, hipGraphExecUpdateErrorTopologyChanged);
        require(old.size() == fresh.size(), hipErrorGraphExecUpdateFailure);
        std::map<const Node*, Node*> counterparts;
        for (size_t i = 0; i < old.size(); i++) counterparts[fresh[i].get()] = old[i].get();
        for (auto& node : fresh) {
            Node& counterpart = *counterparts[node.get()];
            std::vector<Node*> after = node->after;
            for (Node*& earlier : after) earlier = counterparts[earlier];
            if (counterpart.operation.type == node->operation.type && counterpart.after == after) continue;
            give(culprit, node.get());
            if (counterpart.after == after) *result = hipGraphExecUpdateErrorNodeTypeChanged;
            throw hipErrorGraphExecUpdateFailure;
        }
        for (auto& node : fresh) counterparts[node.get()]->operation = node->operation;
        *result = hipGraphExecUpdateSuccess;
    });
}
