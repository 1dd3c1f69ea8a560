// Preloaded into hipify-rs, it counts the calls that change the disk, across all its processes, and stops at one.
// STOP_COUNT names a file that gains a byte for each call. Call number STOP_AT kills its process, or with STOP_BY=full
// it fails as on a full disk, and so does each later call that needs space. STOP_BY=term only asks it to end.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int fails(int needs_space) {
    const char *count = getenv("STOP_COUNT"), *at = getenv("STOP_AT"), *by = getenv("STOP_BY");
    if (!count || !at || strcmp(program_invocation_short_name, "hipify-rs") != 0) return 0;
    int file = open(count, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    syscall(SYS_write, file, ".", 1);
    off_t number = lseek(file, 0, SEEK_CUR);
    close(file);
    if (by && strcmp(by, "full") == 0) {
        errno = ENOSPC;
        return needs_space && number >= atol(at);
    }
    if (number == atol(at)) {
        kill(getpid(), by && strcmp(by, "term") == 0 ? SIGTERM : SIGKILL);
        usleep(50000);
    }
    return 0;
}

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

ssize_t write(int file, const void* bytes, size_t length) {
    struct stat status;
    int is_stored = file > 2 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    return is_stored && fails(1) ? -1 : REAL(write)(file, bytes, length);
}

int mkdir(const char* path, mode_t mode) { return access(path, F_OK) != 0 && fails(1) ? -1 : REAL(mkdir)(path, mode); }

int rename(const char* from, const char* to);
int rename(const char* from, const char* to) { return fails(0) ? -1 : REAL(rename)(from, to); }

int unlink(const char* path) { return access(path, F_OK) == 0 && fails(0) ? -1 : REAL(unlink)(path); }
