#include "watch.h"

#include <chrono>
#include <mutex>
#include <optional>

#include "memory.h"

namespace sim::watch {
namespace {

using Clock = std::chrono::steady_clock;

// Another of the host's threads gets twice this to write what a kernel waits for.
constexpr std::chrono::seconds grace(1);

struct State {
    std::mutex lock;
    int workers = 0, stuck = 0, waiters = 0;
    Clock::time_point since;
    std::optional<u64> digest;
};

void change(int State::* count, int by) {
    State& state = lasting<State>();
    std::lock_guard held(state.lock);
    state.*count += by;
    state.since = Clock::now();
    state.digest.reset();
}

}  // namespace

Worker::Worker() { change(&State::workers, 1); }
Worker::~Worker() {
    hangs(false);
    change(&State::workers, -1);
}
Waiter::Waiter() { change(&State::waiters, 1); }
Waiter::~Waiter() { change(&State::waiters, -1); }

bool Worker::hangs(bool repeats) {
    if (repeats != stuck) change(&State::stuck, repeats ? 1 : -1);
    stuck = repeats;
    if (!stuck) return false;
    State& state = lasting<State>();
    std::lock_guard held(state.lock);
    if (state.stuck < state.workers || !state.waiters || Clock::now() - state.since < grace) return false;
    u64 digest = memory::digest();
    if (state.digest == digest) return true;
    state.digest = digest;
    state.since = Clock::now();
    return false;
}

}  // namespace sim::watch
