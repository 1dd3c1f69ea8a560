#include "streams.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include "watch.h"

namespace sim {
namespace {

struct Device {
    std::recursive_mutex lock;
    std::condition_variable_any changed;
    Stream legacy;
    // A destroyed stream stays here until its work is done.
    std::set<Stream*> live, working;
    std::set<Event*> events;
    std::map<Capture*, std::thread::id> captures;
    unsigned long long last_capture = 0;
    pid_t process = getpid();
};
Device& device() { return lasting<Device>(); }

thread_local bool works_for_device = false;
thread_local hipStreamCaptureMode own_capture_mode = hipStreamCaptureModeGlobal;

Stream* create_stream(unsigned flags, int priority) {
    require(flags == hipStreamDefault || flags == hipStreamNonBlocking);
    std::lock_guard held(device().lock);
    Stream* stream = new Stream();
    stream->flags = flags, stream->priority = std::clamp(priority, -1, 1);
    device().live.insert(stream);
    return stream;
}

void serve(Stream* stream) {
    works_for_device = true;
    std::unique_lock held(device().lock);
    while (device().changed.wait_for(held, std::chrono::milliseconds(200), [&] { return !stream->queue.empty(); })) {
        std::shared_ptr<Task> task = stream->queue.front();
        for (auto& earlier : task->after) device().changed.wait(held, [&] { return earlier->done; });
        held.unlock();
        if (task->work) task->work();
        held.lock();
        *task = {nullptr, {}, true, std::chrono::steady_clock::now()};
        stream->queue.pop_front();
        device().changed.notify_all();
    }
    stream->has_thread = false;
    device().working.erase(stream);
}

bool launches_block() {
    const char* blocking = getenv("HIP_LAUNCH_BLOCKING");
    return blocking && atoi(blocking);
}

[[noreturn]] void invalidate(Capture& capture, hipError_t error) {
    capture.invalid = true;
    throw error;
}

void forbid_capture_of(Stream& stream) {
    if (stream.captures()) invalidate(*stream.capture, hipErrorStreamCaptureUnsupported);
}

// What has to end before the stream is idle.
std::shared_ptr<Task> end_of(Stream& stream) {
    std::lock_guard held(device().lock);
    forbid_capture_of(stream);
    if (&stream != &device().legacy) return stream.last;
    auto blocks = [](Stream* it) { return it->flags == hipStreamDefault && !it->queue.empty(); };
    return std::any_of(device().working.begin(), device().working.end(), blocks) ? enqueue(stream, nullptr) : nullptr;
}

bool is_done(const std::shared_ptr<Task>& task) {
    std::lock_guard held(device().lock);
    return !task || task->done;
}

void follow(std::vector<Node*>& frontier, const std::vector<Node*>& more) {
    for (Node* node : more)
        if (!std::count(frontier.begin(), frontier.end(), node)) frontier.push_back(node);
}

std::shared_ptr<Task> recorded(hipEvent_t handle) {
    std::lock_guard held(device().lock);
    Event& event = event_of(handle);
    require(!event.capture || !event.capture->active, hipErrorCapturedEvent);
    return event.task;
}

}  // namespace

Stream& stream_of(hipStream_t handle) {
    if (handle == hipStreamPerThread || (!handle && default_stream_is_per_thread())) {
        thread_local Stream* own = create_stream(hipStreamDefault, 0);
        return *own;
    }
    if (!handle || handle == hipStreamLegacy) return device().legacy;
    std::lock_guard held(device().lock);
    require(device().live.count(reinterpret_cast<Stream*>(handle)), hipErrorContextIsDestroyed);
    return *reinterpret_cast<Stream*>(handle);
}

Event& event_of(hipEvent_t handle) {
    std::lock_guard held(device().lock);
    require(device().events.count(reinterpret_cast<Event*>(handle)), hipErrorInvalidHandle);
    return *reinterpret_cast<Event*>(handle);
}

std::shared_ptr<Task> enqueue(Stream& stream, std::function<void()> work, std::shared_ptr<Task> after) {
    // Where nothing else registers device code, nothing else waits at the end.
    [[maybe_unused]] static int registered = atexit(synchronize_at_exit);
    std::lock_guard held(device().lock);
    if (getpid() != device().process) unsupported_call("using the GPU after `fork`");
    forbid_capture_of(stream);
    auto task = std::make_shared<Task>();
    task->work = std::move(work);
    if (after) task->after.push_back(after);
    // The legacy stream and the blocking ones wait for each other.
    bool is_legacy = &stream == &device().legacy;
    for (Stream* other : device().working)
        if (other != &stream && (other == &device().legacy || is_legacy) &&
            (other->flags | stream.flags) == hipStreamDefault)
            task->after.push_back(other->last);
    stream.queue.push_back(stream.last = task);
    device().working.insert(&stream);
    if (!std::exchange(stream.has_thread, true)) std::thread(serve, &stream).detach();
    device().changed.notify_all();
    return task;
}

void wait_for(const std::shared_ptr<Task>& task) {
    if (is_done(task)) return;
    std::optional<watch::Waiter> waiter;
    if (!works_for_device) waiter.emplace();
    std::unique_lock held(device().lock);
    device().changed.wait(held, [&] { return task->done; });
}

void submit(hipStream_t handle, Operation operation) {
    std::unique_lock held(device().lock);
    Stream& stream = stream_of(handle);
    if (stream.captures()) {
        require(!stream.capture->invalid, hipErrorStreamCaptureInvalidated);
        stream.frontier = {stream.capture->graph->add(std::move(operation), stream.frontier)};
        return;
    }
    for (auto [capture, thread] : device().captures)
        if (&stream == &device().legacy && capture->origin->flags == hipStreamDefault)
            invalidate(*capture, hipErrorStreamCaptureImplicit);
    auto task = enqueue(stream, std::move(operation.work));
    held.unlock();
    if (launches_block()) wait_for(task);
}

void submit_and_wait(hipStream_t handle, Operation operation) {
    forbid_capture_of(stream_of(handle));
    submit(handle, std::move(operation));
    wait_for(end_of(stream_of(handle)));
}

void synchronize_device() {
    std::vector<std::shared_ptr<Task>> ends;
    {
        std::lock_guard held(device().lock);
        for (Stream* stream : device().working) ends.push_back(stream->last);
    }
    for (auto& end : ends) wait_for(end);
}

void synchronize_at_exit() {
    if (works_for_device || getpid() != device().process) return;
    synchronize_device();
    fail_on_unread_refusal();
}

void forbid_under_capture() {
    std::lock_guard held(device().lock);
    for (auto [capture, thread] : device().captures) {
        bool own = thread == std::this_thread::get_id() && capture->mode != hipStreamCaptureModeRelaxed;
        bool global = capture->mode == hipStreamCaptureModeGlobal && own_capture_mode == hipStreamCaptureModeGlobal;
        if (own_capture_mode != hipStreamCaptureModeRelaxed && (own || global))
            invalidate(*capture, hipErrorStreamCaptureUnsupported);
    }
}

}  // namespace sim

using namespace sim;

hipError_t hipStreamCreateWithPriority(hipStream_t* result, unsigned flags, int priority) {
    return api([&] { give(result, create_stream(flags, priority)); });
}
hipError_t hipStreamCreateWithFlags(hipStream_t* result, unsigned flags) {
    return hipStreamCreateWithPriority(result, flags, 0);
}
hipError_t hipStreamCreate(hipStream_t* result) { return hipStreamCreateWithFlags(result, hipStreamDefault); }
hipError_t hipStreamDestroy(hipStream_t stream) {
    return api([&] {
        std::lock_guard held(device().lock);
        require(device().live.erase(reinterpret_cast<Stream*>(stream)), hipErrorInvalidHandle);
    });
}
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
    return api([&] { give(flags, stream_of(stream).flags); });
}
hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
    return api([&] { give(priority, stream_of(stream).priority); });
}
hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* result) {
    return api([&] { stream_of(stream), give(result, 0); });
}
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return api([&] {
        if (least) *least = 1;
        if (greatest) *greatest = -1;
    });
}
hipError_t hipStreamQuery(hipStream_t stream) {
    return api([&] { require(is_done(end_of(stream_of(stream))), hipErrorNotReady); });
}
hipError_t hipStreamSynchronize(hipStream_t stream) {
    return api([&] { wait_for(end_of(stream_of(stream))); });
}
hipError_t hipDeviceSynchronize() {
    return api([] { forbid_under_capture(), synchronize_device(); });
}
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
    return api([&] { submit(stream, host_operation(function, data)); });
}
hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data, unsigned flags) {
    return api([&] {
        require(callback && flags == 0);
        enqueue(stream_of(stream), [=] {
            watch::Worker worker;
            callback(stream, hipSuccess, data);
        });
    });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* result, unsigned flags) {
    return api([&] {
        std::lock_guard held(device().lock);
        give(result, *device().events.insert(new Event{flags, {}, {}, {}}).first);
    });
}
hipError_t hipEventCreate(hipEvent_t* result) { return hipEventCreateWithFlags(result, hipEventDefault); }
// A graph may still hold it, so it is not deleted.
hipError_t hipEventDestroy(hipEvent_t event) {
    return api([&] {
        std::lock_guard held(device().lock);
        device().events.erase(&event_of(event));
    });
}
hipError_t hipEventRecord(hipEvent_t handle, hipStream_t on) {
    return api([&] {
        std::lock_guard held(device().lock);
        Event& event = event_of(handle);
        Stream& stream = stream_of(on);
        event.capture = stream.captures() ? stream.capture : nullptr;
        event.frontier = stream.frontier;
        if (!event.capture) event.task = enqueue(stream, nullptr);
    });
}
hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned flags) {
    if (flags) unsupported_call("recording an event as external");
    return hipEventRecord(event, stream);
}
hipError_t hipStreamWaitEvent(hipStream_t on, hipEvent_t handle, unsigned flags) {
    return api([&] {
        if (flags) unsupported_call("waiting for an event as external");
        std::lock_guard held(device().lock);
        Event& event = event_of(handle);
        Stream& stream = stream_of(on);
        if (event.capture && event.capture->active) {
            require(!stream.captures() || stream.capture == event.capture, hipErrorStreamCaptureMerge);
            if (!stream.captures()) stream.frontier.clear();
            stream.capture = event.capture;
            follow(stream.frontier, event.frontier);
        } else if (stream.captures()) {
            require(is_done(event.task), hipErrorStreamCaptureIsolation);
        } else {
            enqueue(stream, nullptr, event.task);
        }
    });
}
hipError_t hipEventQuery(hipEvent_t event) {
    return api([&] { require(is_done(recorded(event)), hipErrorNotReady); });
}
hipError_t hipEventSynchronize(hipEvent_t event) {
    return api([&] { wait_for(recorded(event)); });
}
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    return api([&] {
        auto from = recorded(start), to = recorded(stop);
        bool timed = !((event_of(start).flags | event_of(stop).flags) & hipEventDisableTiming);
        require(from && to && timed, hipErrorInvalidHandle);
        require(is_done(from) && is_done(to), hipErrorNotReady);
        give(milliseconds, std::chrono::duration<float, std::milli>(to->ended - from->ended).count());
    });
}

hipError_t hipStreamBeginCapture(hipStream_t on, hipStreamCaptureMode mode) {
    return api([&] {
        std::lock_guard held(device().lock);
        Stream& stream = stream_of(on);
        require(&stream != &device().legacy, hipErrorStreamCaptureUnsupported);
        require(!stream.captures(), hipErrorIllegalState);
        stream.capture.reset(new Capture{new Graph(), &stream, ++device().last_capture, mode});
        stream.frontier.clear();
        device().captures[stream.capture.get()] = std::this_thread::get_id();
    });
}
hipError_t hipStreamEndCapture(hipStream_t on, hipGraph_t* result) {
    return api([&] {
        std::lock_guard held(device().lock);
        Stream& stream = stream_of(on);
        require(stream.captures(), hipErrorIllegalState);
        Capture& capture = *stream.capture;
        require(capture.origin == &stream, hipErrorStreamCaptureUnmatched);
        capture.active = false;
        device().captures.erase(&capture);
        give(result, nullptr);
        require(!capture.invalid, hipErrorStreamCaptureInvalidated);
        for (Node* leaf : capture.graph->leaves())
            require(std::count(stream.frontier.begin(), stream.frontier.end(), leaf), hipErrorStreamCaptureUnjoined);
        give(result, capture.graph);
    });
}
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t on, hipStreamCaptureStatus* status, unsigned long long* id,
                                      hipGraph_t* graph, const hipGraphNode_t** frontier, size_t* count) {
    return api([&] {
        std::lock_guard held(device().lock);
        Stream& stream = stream_of(on);
        give(status, hipStreamCaptureStatusNone);
        if (!stream.captures()) return;
        *status = stream.capture->invalid ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive;
        if (id) *id = stream.capture->id;
        if (graph) give(graph, stream.capture->graph);
        if (frontier) give(frontier, stream.frontier.data());
        if (count) *count = stream.frontier.size();
    });
}
hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id) {
    return hipStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
    return hipStreamGetCaptureInfo(stream, status, nullptr);
}
hipError_t hipStreamUpdateCaptureDependencies(hipStream_t on, hipGraphNode_t* nodes, size_t count, unsigned flags) {
    return api([&] {
        std::lock_guard held(device().lock);
        Stream& stream = stream_of(on);
        require(stream.captures(), hipErrorIllegalState);
        if (flags == hipStreamSetCaptureDependencies) stream.frontier.clear();
        follow(stream.frontier, stream.capture->graph->own(nodes, count));
    });
}
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    return api([&] { require(mode), std::swap(*mode, own_capture_mode); });
}
