// The last error of each thread, and the names of errors.
#include <cctype>
#include <map>
#include <mutex>
#include <utility>

#include "common.h"

// The `_spt` entries set it.
extern "C" {
__attribute__((tls_model("initial-exec"))) thread_local bool sim_per_thread;
}

namespace sim {
namespace {

thread_local hipError_t last_error = hipSuccess;

struct Refusal {
    std::mutex lock;
    std::string unread;
};

hipError_t read_last_error() {
    if (last_error != hipSuccess) {
        std::lock_guard held(lasting<Refusal>().lock);
        lasting<Refusal>().unread.clear();
    }
    return last_error;
}

struct Names {
    // For each error, its name and the name's words.
    std::map<int, std::pair<std::string, std::string>> of = {{hipSuccess, {"hipSuccess", "no error"}}};

    Names() {
#define ERROR(name) add(name, #name);
#include "errors.inc"
    }

    void add(int error, const std::string& name) {
        std::string words;
        for (char letter : name.substr(sizeof "hipError" - 1)) {
            if (isupper(letter) && !words.empty()) words += ' ';
            words += tolower(letter);
        }
        of.insert({error, {name, words}});
    }
};

const std::pair<std::string, std::string>& names_of(hipError_t error) {
    const auto& all = lasting<Names>().of;
    return all.at(all.count(error) ? error : hipErrorUnknown);
}

}  // namespace

hipError_t api(const std::function<void()>& body) {
    hipError_t result = hipSuccess;
    try {
        body();
    } catch (hipError_t error) {
        result = error;
    }
    sim_per_thread = false;
    // Before ROCm 7, success too replaces the last error.
    if (result != hipErrorNotReady && (result != hipSuccess || HIP_VERSION_MAJOR < 7)) last_error = result;
    return result;
}

bool default_stream_is_per_thread() { return sim_per_thread; }

void note_unread_refusal(const std::string& message) {
    std::lock_guard held(lasting<Refusal>().lock);
    if (lasting<Refusal>().unread.empty()) lasting<Refusal>().unread = message;
}

void fail_on_unread_refusal() {
    std::lock_guard held(lasting<Refusal>().lock);
    if (!lasting<Refusal>().unread.empty()) fail(lasting<Refusal>().unread + ", and the program never learned of it");
}

}  // namespace sim

using namespace sim;

hipError_t hipPeekAtLastError() { return read_last_error(); }
hipError_t hipGetLastError() {
    hipError_t error = read_last_error();
    last_error = hipSuccess;
    return error;
}
hipError_t hipExtGetLastError() { return hipGetLastError(); }
const char* hipGetErrorName(hipError_t error) { return names_of(error).first.c_str(); }
const char* hipGetErrorString(hipError_t error) { return names_of(error).second.c_str(); }
hipError_t hipDrvGetErrorName(hipError_t error, const char** name) {
    return api([&] { give(name, hipGetErrorName(error)); });
}
hipError_t hipDrvGetErrorString(hipError_t error, const char** text) {
    return api([&] { give(text, hipGetErrorString(error)); });
}
