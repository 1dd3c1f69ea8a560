/* Written by hipify-rs for --preload. A plugin does not search the folder of the DLL that opens it, but it does find
   what is loaded already. So load these first: from beside this file, or else from where Windows looks. */
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

/* `hipify-rs doctor` reads this section. */
#if defined(__GNUC__) || defined(__clang__)
__attribute__((section("SECTION"), used))
#else
#pragma section("SECTION", read)
__declspec(allocate("SECTION"))
#endif
static const char hipify_names[] = NAMES "";

static HMODULE hipify_load(const char *name) {
    enum { ROOM = 32768 };
    static wchar_t path[ROOM];
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE self = NULL, loaded = NULL;
    wchar_t *tail = path, *at;
    if (GetModuleHandleExW(flags, path, &self) && GetModuleFileNameW(self, path, ROOM) && wcsrchr(path, L'\\'))
        tail = wcsrchr(path, L'\\') + 1;
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, tail, (int)(path + ROOM - tail))) return NULL;
    for (at = tail; *at; ++at)
        if (*at == L'/') *at = L'\\';
    loaded = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
    if (!loaded) loaded = LoadLibraryExW(tail, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loaded ? loaded : LoadLibraryW(tail);
}

#if defined(__GNUC__) || defined(__clang__)
__attribute__((constructor(101)))
#endif
static void hipify_preload(void) {
    /* Volatile, or an optimizer would copy the names and let the linker drop the section. */
    const char *volatile name;
    for (name = hipify_names; *name; name = name + strlen(name) + 1)
        if (!hipify_load(name))
            fprintf(stderr, "warning: cannot preload %s: Windows error %lu\n", name, GetLastError());
}

#if !defined(__GNUC__) && !defined(__clang__)
/* The C runtime calls what this section lists before the user's constructors, which are in .CRT$XCU. */
#pragma section(".CRT$XCT", read)
#ifdef __cplusplus
extern "C"
#endif
__declspec(allocate(".CRT$XCT")) void (*hipify_preload_entry)(void) = hipify_preload;
#pragma comment(linker, "/include:hipify_preload_entry")
#endif
