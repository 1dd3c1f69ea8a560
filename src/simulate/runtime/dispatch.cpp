#include "dispatch.h"

#include <sched.h>
#include <xmmintrin.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "host_calls.h"
#include "memory.h"
#include "watch.h"

namespace sim {
namespace {

using Clock = std::chrono::steady_clock;

// Blocks whose fibers are made already.
class Spares {
  public:
    std::unique_ptr<Block> take(u32 threads, u32 lanes) {
        std::unique_lock held(lock);
        auto fits = [&](auto& it) { return it->lanes.size() == threads && it->waves[0].size == lanes; };
        auto found = std::find_if(blocks.begin(), blocks.end(), fits);
        if (found == blocks.end()) {
            // A cooperative launch leaves many, which stay only until another size is needed.
            if (blocks.size() > 128) blocks.resize(128);
            held.unlock();
            return std::make_unique<Block>(threads, lanes);
        }
        std::unique_ptr<Block> block = std::move(*found);
        blocks.erase(found);
        return block;
    }

    void keep(std::unique_ptr<Block> block) {
        std::lock_guard held(lock);
        blocks.push_front(std::move(block));
    }

  private:
    std::mutex lock;
    std::deque<std::unique_ptr<Block>> blocks;
};

u32 cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? std::thread::hardware_concurrency() : CPU_COUNT(&allowed);
}

int seconds_allowed() {
    const char* chosen = getenv("HIPIFY_RS_SIMULATE_TIMEOUT");
    return chosen && *chosen ? atoi(chosen) : 60;
}

template <class T>
void put(char* bytes, u32 offset, T value) {
    memcpy(bytes + offset, &value, sizeof value);
}

class Dispatch {
  public:
    explicit Dispatch(const Launch& launch) : launch(launch) {
        const Kernel& kernel = *launch.kernel;
        room = u64(resident_blocks(kernel, launch.threads(), launch.dynamic_shared)) * gpu().multiprocessors;
        u32 hidden = (kernel.arguments_size() + 7) / 8 * 8, packet = (hidden + 256 + 63) / 64 * 64;
        char* page = static_cast<char*>(memory::allocate(packet + 192, memory::Kind::internal));
        memcpy(page, launch.arguments.data(), launch.arguments.size());
        static std::atomic<u64> launches;
        common = {&services(),   kernel.code, page,      page + hidden,      page + packet,
                  &grid_barrier, {},          kernel.id, kernel.shared_size, std::max(kernel.local_size, stack_limit()),
                  nullptr,       launches++};
        describe_grid(page + packet + 64);
    }
    ~Dispatch() { memory::release(common.arguments); }

    // One core's share. It takes on more blocks beside its own only when those seem to wait for one.
    void work() {
        watch::Worker worker;
        constexpr u32 flush_subnormals = 0x8040, usual = 0x1f80;
        _mm_setcsr(launch.kernel->flushes_subnormals ? usual | flush_subnormals : usual);
        std::vector<std::unique_ptr<Block>> own;
        for (u32 rounds = 1; !own.empty() || admit(own); rounds++) {
            bool all_wait = true, all_repeat = true, any_ended = false;
            for (auto& block : own) {
                u32 live = block->live_threads;
                // The oldest gets half of the time, so that taking on others does not keep it from ending.
                for (size_t turns = block == own.front() ? own.size() : 1; turns > 0 && block->live_threads; turns--) {
                    block->take_turn();
                    if (block->slept || block->repeats) break;
                }
                any_ended |= block->live_threads != live;
                all_wait &= block->slept || block->repeats;
                all_repeat &= block->repeats;
                if (!block->live_threads) lasting<Spares>().keep(std::move(block)), resident--;
            }
            own.erase(std::remove(own.begin(), own.end(), nullptr), own.end());
            if (any_ended) last_end = Clock::now(), rounds = 0;
            if (own.empty()) {
                worker.hangs(false);
                continue;
            }
            size_t before = own.size();
            while ((all_wait || rounds % 8 == 7) && own.size() < 2 * before && admit(own)) continue;
            bool admitted = own.size() > before;
            int limit = seconds_allowed();
            if (worker.hangs(limit > 0 && all_repeat && !admitted)) fail(report("a hang", *own[0]));
            if (limit > 0 && Clock::now() - last_end.load() > std::chrono::seconds(limit))
                fail(report(format("no thread has ended for %d s", limit), *own[0]) +
                     "\n  if it is only slow, raise --timeout or HIPIFY_RS_SIMULATE_TIMEOUT");
            if (all_wait && !admitted) std::this_thread::yield();
        }
        _mm_setcsr(usual);
    }

  private:
    const Launch& launch;
    Place common;
    u64 grid_barrier = 0, room;
    std::atomic<u64> next = 0, resident = 0;
    std::atomic<Clock::time_point> last_end = Clock::now();

    // The hidden arguments of code object version 5, HSA's dispatch packet, and the record of a cooperative grid.
    void describe_grid(char* cooperation) {
        const u32 grid[] = {launch.grid.x, launch.grid.y, launch.grid.z};
        const u32 block[] = {launch.block.x, launch.block.y, launch.block.z};
        char *hidden = common.hidden_arguments, *packet = common.packet;
        for (u32 axis = 0; axis < 3; axis++) {
            put<u32>(hidden, 4 * axis, grid[axis]);
            put<u16>(hidden, 12 + 2 * axis, block[axis]);
            put<u16>(packet, 4 + 2 * axis, block[axis]);
            put<u32>(packet, 12 + 4 * axis, grid[axis] * block[axis]);
        }
        put<u16>(hidden, 64, 3);
        put<void*>(hidden, 80, host_call_buffer());
        put<void*>(hidden, 96, device_heap());
        put<u32>(hidden, 120, launch.dynamic_shared);
        put<u32>(hidden, 192, local_window >> 32);
        put<u32>(hidden, 196, shared_window >> 32);
        put<u16>(packet, 2, 3);
        put<u32>(packet, 24, launch.kernel->local_size);
        put<u32>(packet, 28, launch.kernel->shared_size + launch.dynamic_shared);
        put<void*>(packet, 40, common.arguments);
        if (!launch.cooperative) return;
        put<void*>(hidden, 88, cooperation);
        put<u32>(cooperation, 12, 1);
        put<u64>(cooperation, 24, launch.blocks() * launch.threads());
        put<u32>(cooperation, 40, launch.blocks());
    }

    bool admit(std::vector<std::unique_ptr<Block>>& own) {
        if (next >= launch.blocks()) return false;
        u64 number = resident++ < room ? next++ : launch.blocks();
        if (number >= launch.blocks()) return resident--, false;
        own.push_back(lasting<Spares>().take(launch.threads(), launch.kernel->lanes));
        own.back()->start(launch, common, number);
        return true;
    }

    std::string report(const std::string& what, const Block& block) const {
        std::string text = what + " in kernel " + launch.kernel->readable_name() + describe_threads(block);
        if (next >= launch.blocks() || resident < room) return text;
        return text + format("\n  %lu more blocks cannot start, because only %lu fit on the GPU at once",
                             launch.blocks() - next, room);
    }
};

}  // namespace

u32 resident_blocks(const Kernel& kernel, u32 threads, u64 dynamic_shared) {
    auto rounded = [](u32 count, u32 granule) { return std::max(granule, (count + granule - 1) / granule * granule); };
    // On RDNA a wavefront of 64 lanes takes the registers of two.
    u32 share = kernel.lanes / gpu().lanes, simds = 4;
    u32 waves = gpu().registers / share / rounded(kernel.vector_registers, gpu().register_granule / share);
    if (!gpu().is_rdna()) waves = std::min(waves, 800 / rounded(kernel.scalar_registers, 16));
    u32 blocks = std::min(waves, gpu().waves_per_simd) * simds * kernel.lanes / rounded(threads, kernel.lanes);
    u64 shared = kernel.shared_size + dynamic_shared;
    return shared ? std::min<u64>(blocks, gpu().shared_size / shared) : blocks;
}

void dispatch(const Launch& launch) {
    Dispatch run(launch);
    std::vector<std::thread> helpers;
    while (helpers.size() + 1 < std::min<u64>(cores(), launch.blocks())) helpers.emplace_back([&] { run.work(); });
    run.work();
    for (std::thread& helper : helpers) helper.join();
}

}  // namespace sim
