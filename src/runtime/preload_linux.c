/* Written by hipify-rs for --preload. A plugin inherits no search path from the library that opens it, but it does
   find what is loaded already. So open these first, through this file's own RUNPATH. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* `hipify-rs doctor` reads this section. */
__attribute__((section("SECTION"), used)) static const char hipify_names[] = NAMES "";

/* Priority 101 runs before the constructors of the user's code, which may open plugins. */
__attribute__((constructor(101))) static void hipify_preload(void) {
    /* Volatile, or an optimizer would copy the names and let the linker drop the section. */
    const char *volatile name;
    for (name = hipify_names; *name; name = name + strlen(name) + 1) {
        /* The loader searches the caller's RUNPATH, so this must never become a tail call. */
        if (!dlopen(name, RTLD_NOW | RTLD_GLOBAL)) {
            const char *why = dlerror();
            fprintf(stderr, "warning: cannot preload %s: %s\n", name, why ? why : "no reason given");
        }
    }
}
