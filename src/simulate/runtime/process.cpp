// The files beside this library, the helper program, and the messages that end a run.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <mutex>

#include "common.h"

namespace sim {
namespace {

// The GPU's folder in the kit.
const std::string& own_folder() {
    static const std::string* folder = [] {
        Dl_info self;
        dladdr(reinterpret_cast<void*>(&own_folder), &self);
        std::string path = self.dli_fname;
        return new std::string(path.substr(0, path.rfind('/')));
    }();
    return *folder;
}

// With the paths below the working folder made relative.
std::string shortened(std::string message) {
    char folder[4096];
    if (!getcwd(folder, sizeof folder)) return message;
    std::string prefix = format(" at %s/", folder);
    for (size_t at; (at = message.find(prefix)) != std::string::npos;) message.replace(at, prefix.size(), " at ");
    return message;
}

// `kind` and the first line go to the file from which `hipify-rs simulate` takes its verdict.
[[noreturn]] void end(const char* kind, const std::string& message, int status) {
    // Of several threads that fail at once, one tells.
    lasting<std::recursive_mutex>().lock();
    say(message);
    if (const char* file = getenv("HIPIFY_RS_SIMULATE_VERDICT"))
        std::ofstream(file, std::ios::app) << kind << '\t' << shortened(message.substr(0, message.find('\n'))) << '\n';
    _exit(status);
}

// Under `hipify-rs simulate`, what a program prints before it crashes must not stay in a buffer, and a program that
// spins must not outlive the command.
__attribute__((constructor)) void attach_to_command() {
    const char* command = getenv("HIPIFY_RS_SIMULATE_PARENT");
    if (command) setvbuf(stdout, nullptr, _IOLBF, 0);
    if (command && atoi(command) == getppid()) prctl(PR_SET_PDEATHSIG, SIGKILL);
}

}  // namespace

const Gpu& gpu() {
    static const Gpu* described = [] {
        Gpu& it = *new Gpu();
        std::ifstream row(own_folder() + "/gpu.tsv");
        row >> it.name >> it.lanes >> it.multiprocessors >> it.memory >> it.shared_size >> it.waves_per_simd >>
            it.registers >> it.register_granule >> it.kilohertz >> it.memory_kilohertz >> it.bus_width >> it.cache_size;
        if (!std::getline(row >> std::ws, it.card)) {
            fprintf(stderr, "hipify-rs: cannot read %s/gpu.tsv; build the program again\n", own_folder().c_str());
            _exit(125);
        }
        it.memory <<= 30, it.shared_size <<= 10, it.cache_size <<= 20;
        it.kilohertz *= 1000, it.memory_kilohertz *= 1000;
        return &it;
    }();
    return *described;
}

std::string ask_helper(const std::vector<std::string>& arguments, const std::string& input) {
    std::string program = own_folder() + "/../hipify-rs";
    std::vector<const char*> words = {program.c_str(), "simulator"};
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    words.push_back(nullptr);
    int in = memfd_create("input", MFD_CLOEXEC), out[2];
    if (in < 0 || pwrite(in, input.data(), input.size(), 0) != ssize_t(input.size()) || pipe2(out, O_CLOEXEC))
        unsupported("a program that has run out of files or memory");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, out[1], STDOUT_FILENO);
    pid_t child;
    int error = posix_spawn(&child, program.c_str(), &files, nullptr, const_cast<char**>(words.data()), environ);
    posix_spawn_file_actions_destroy(&files);
    close(in);
    close(out[1]);
    if (error) unsupported("a program whose " + program + " cannot be run; build it again");
    std::string answer;
    char piece[4096];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(out[0], piece, sizeof piece))) > 0;) answer.append(piece, size);
    close(out[0]);
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    return answer;
}

std::string format(const char* pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char* text = nullptr;
    int size = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (size < 0) return pattern;
    std::string result(text, size);
    free(text);
    return result;
}

std::string host_place() {
    void* frames[32];
    std::string list;
    for (int i = 0, count = backtrace(frames, 32); i < count; i++) {
        Dl_info found;
        link_map* file;
        if (!dladdr1(frames[i], &found, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP)) continue;
        std::string path = *file->l_name ? file->l_name : format("/proc/%d/exe", getpid());
        // One byte back is in the call.
        if (path.rfind(own_folder(), 0) != 0)
            list += format("%lu %s\n", u64(frames[i]) - file->l_addr - 1, path.c_str());
    }
    std::string place = ask_helper({"locate"}, list);
    return place.empty() ? "" : " at " + place;
}

void say(const std::string& message) {
    fflush(stdout);
    fprintf(stderr, "hipify-rs: simulated %s: %s\n", gpu().name.c_str(), shortened(message).c_str());
    fflush(stderr);
}

void fail(const std::string& message) { end("fault", message, 134); }
void unsupported(const std::string& message) { end("unsupported", "not simulated: " + message, 125); }

}  // namespace sim

// Every function of ROCm's headers that is not defined here jumps to this.
extern "C" [[noreturn]] void sim_missing(const char* name) { sim::unsupported_call(name); }
