#include "host_calls.h"

#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "memory.h"

namespace sim {
namespace {

constexpr u64 packets = 1024;
enum Service : u32 { print = 2, device_memory = 3 };

struct Header {
    u64 next, active;
    u32 service, control;
};
// Eight words for each lane.
using Payload = u64[64][8];

struct Signal {
    u64 kind, value, mailbox;
    u32 event;
    u64 unused[4];
};

// The device library knows the members up to `index_mask`. A link is a packet's index, with a tag above it.
struct Buffer {
    Header* headers = all_headers;
    Payload* payloads = all_payloads;
    Signal* doorbell = &signal;
    u64 free_stack = 0, ready_stack = 0, index_mask = packets - 1;
    u64 mailbox = 0;
    Signal signal = {1, 0, u64(&mailbox), 1, {}};
    Header all_headers[packets];
    Payload all_payloads[packets];

    Buffer() {
        for (u64 index = 0; index < packets; index++) {
            all_headers[index].next = free_stack;
            free_stack = index ? index : packets;
        }
    }
};

// The words of a `printf`: a choice of stream, the format, and the arguments. Strings are inline.
class Printer {
  public:
    explicit Printer(const std::vector<u64>& words) : words(words) {}

    size_t print() {
        FILE* stream = word() & 1 ? stderr : stdout;
        std::string pattern = string(), text;
        for (size_t at = 0; at < pattern.size(); at++) {
            size_t end = pattern[at] == '%' ? pattern.find_first_of("%diouxXfFeEgGaAcspn", at + 1) : std::string::npos;
            if (end == std::string::npos) {
                text += pattern[at];
                continue;
            }
            text += convert(pattern.substr(at, end + 1 - at));
            at = end;
        }
        return fwrite(text.data(), 1, text.size(), stream);
    }

  private:
    const std::vector<u64>& words;
    size_t next = 0;

    u64 word() { return next < words.size() ? words[next++] : 0; }

    std::string string() {
        if (next >= words.size()) return "";
        const char* start = reinterpret_cast<const char*>(&words[next]);
        size_t length = strnlen(start, (words.size() - next) * 8);
        next += length / 8 + 1;
        return {start, length};
    }

    std::string convert(std::string how) {
        char kind = how.back();
        if (kind == '%') return "%";
        for (size_t star; (star = how.find('*')) != std::string::npos;)
            how.replace(star, 1, std::to_string(int(word())));
        if (kind == 'n') return word(), "";
        if (kind == 's') return format(how.c_str(), string().c_str());
        if (strchr("fFeEgGaA", kind)) return format(how.c_str(), __builtin_bit_cast(double, word()));
        return format(how.c_str(), word());
    }
};

struct Messages {
    std::mutex lock;
    std::map<u64, std::vector<u64>> open;
    u64 count = 0;

    // The first word says whether the message begins or ends here, how many words follow, and which message it is.
    void receive(u64* words) {
        if (words[0] & 1) words[0] = (words[0] & 0xfe) | ++count << 8;
        u64 id = words[0] >> 8;
        open[id].insert(open[id].end(), words + 1, words + 1 + (words[0] >> 5 & 7));
        if (!(words[0] & 2)) return;
        words[0] = Printer(open[id]).print();
        open.erase(id);
    }
};

// A pointer to free, or else a size to allocate.
void serve_memory(u64* words) {
    try {
        if (words[0]) return memory::release(reinterpret_cast<void*>(words[0]));
        words[0] = u64(memory::allocate(words[1], memory::Kind::internal, 0, 2 << 20));
    } catch (hipError_t) {
        words[0] = 0;
    }
}

}  // namespace

void* host_call_buffer() {
    static Buffer* buffer = new (memory::allocate(sizeof(Buffer), memory::Kind::internal)) Buffer;
    return buffer;
}

void* device_heap() {
    static void* heap = memory::allocate(128 << 10, memory::Kind::internal);
    return heap;
}

void serve_host_calls() {
    Buffer& buffer = *static_cast<Buffer*>(host_call_buffer());
    std::lock_guard held(lasting<Messages>().lock);
    for (u64 link = __atomic_exchange_n(&buffer.ready_stack, 0, __ATOMIC_ACQUIRE); link;) {
        Header& header = buffer.headers[link % packets];
        Payload& payload = buffer.payloads[link % packets];
        link = header.next;
        if (header.service != print && header.service != device_memory)
            unsupported(format("service %u, which a kernel asks of the host", header.service));
        for (u64 lanes = header.active; lanes; lanes &= lanes - 1) {
            u64* words = payload[__builtin_ctzll(lanes)];
            header.service == print ? lasting<Messages>().receive(words) : serve_memory(words);
        }
        __atomic_and_fetch(&header.control, ~1u, __ATOMIC_RELEASE);
    }
}

}  // namespace sim
