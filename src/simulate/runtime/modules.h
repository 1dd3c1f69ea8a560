// Code objects, which are lowered to x86 when they are first used.
#pragma once
#include <map>
#include <set>

#include "common.h"

namespace sim {

struct Module;

struct Kernel {
    Module* module;
    std::string name, symbol, piece;
    u32 shared_size, local_size, most_threads, lanes, vector_registers, scalar_registers, id;
    bool flushes_subnormals;
    struct Argument {
        u32 offset, size;
    };
    std::vector<Argument> arguments;
    void (*code)(Lane&) = nullptr;

    u32 arguments_size() const { return arguments.empty() ? 0 : arguments.back().offset + arguments.back().size; }
    std::string readable_name() const;
    // Compiles it, if that was not done.
    void make_ready();
};

struct Variable {
    char* address;
    u64 size;
};

struct Module {
    const char* image;
    // Empty until it is loaded.
    std::string folder;
    std::map<std::string, Kernel> kernels;
    std::map<std::string, Variable> variables;
    std::map<std::string, Variable> managed;
    // Those whose address is taken.
    std::set<u64> functions;

    void load();
    // The user's file and line, or nothing for a site in ROCm's own code.
    std::string place(u32 site) const;
};

// These take what the host knows a kernel or a variable by, and throw if it is neither.
Kernel& kernel_of(const void* host);
Variable variable_of(const void* host);

}  // namespace sim
