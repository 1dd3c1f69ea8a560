/* Written by hipify-rs for --preload. A plugin inherits no search path from the library that opens it, but it does
   find what is loaded already. So open these first, through this file's own RUNPATH. */
#include <dlfcn.h>
#include <stdio.h>

/* Priority 101 runs before the constructors of the user's code, which may open plugins. */
__attribute__((constructor(101))) static void hipify_preload(void) {
    static const char *const names[] = {NAMES, NULL};
    const char *const *name;
    for (name = names; *name; ++name) {
        /* The loader searches the caller's RUNPATH, so this must never become a tail call. */
        if (!dlopen(*name, RTLD_NOW | RTLD_GLOBAL)) {
            const char *why = dlerror();
            fprintf(stderr, "warning: cannot preload %s: %s\n", *name, why ? why : "no reason given");
        }
    }
}
