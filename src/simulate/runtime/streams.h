// Streams and events. Each busy stream has a thread, so work is as asynchronous as on the GPU.
#pragma once
#include <chrono>
#include <deque>
#include <memory>

#include "graph.h"

namespace sim {

struct Task {
    std::function<void()> work;
    std::vector<std::shared_ptr<Task>> after;
    bool done = false;
    std::chrono::steady_clock::time_point ended;
};

// What several streams record into.
struct Capture {
    Graph* graph;
    struct Stream* origin;
    unsigned long long id;
    hipStreamCaptureMode mode;
    bool active = true, invalid = false;
};

struct Stream {
    unsigned flags = hipStreamDefault;
    int priority = 0;
    std::deque<std::shared_ptr<Task>> queue;
    std::shared_ptr<Task> last;
    bool has_thread = false;
    std::shared_ptr<Capture> capture;
    // The nodes that the next captured one follows.
    std::vector<Node*> frontier;

    bool captures() const { return capture && capture->active; }
};

struct Event {
    unsigned flags;
    std::shared_ptr<Task> task;
    std::shared_ptr<Capture> capture;
    std::vector<Node*> frontier;
};

// These throw if the handle is not a live one.
Stream& stream_of(hipStream_t handle);
Event& event_of(hipEvent_t handle);

// Queues the work, or under capture adds a node.
void submit(hipStream_t handle, Operation operation);
// Queues work that cannot be captured.
std::shared_ptr<Task> enqueue(Stream& stream, std::function<void()> work, std::shared_ptr<Task> after = nullptr);
void wait_for(const std::shared_ptr<Task>& task);
// For a call that returns only when the work is done.
void submit_and_wait(hipStream_t handle, Operation operation);
void synchronize_device();
void synchronize_at_exit();
// Fails a call that is not allowed while this thread captures.
void forbid_under_capture();

}  // namespace sim
