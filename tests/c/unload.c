// dlopen, train and dlclose: in a loop, and from threads that then exit and so run whatever
// destructors the library left on them. This program does not link to libdpl; its plugin does.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym(library, name) (void *)(INT_PTR)GetProcAddress(library, name)
#define dlclose(library) !FreeLibrary(library)
#define dlerror() "the plugin did not load"
#define LOADED() GetModuleHandleA("dpl.dll")
#else
#include <dlfcn.h>
#define LOADED() dlopen("libdpl.so.1", RTLD_NOW | RTLD_NOLOAD)
#endif

static void *load_train_unload(void *path) {
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin) fprintf(stderr, "%s\n", dlerror());
    assert(plugin);
    void (*work)(void);
    *(void **)&work = dlsym(plugin, "work");
    assert(work);
    work();
    assert(dlclose(plugin) == 0);
    return NULL;
}

int main(int argc, char **argv) {
    char path[4096];
    assert(argc == 1);
    snprintf(path, sizeof path, "%s.plugin", argv[0]);
    assert(!LOADED());

    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        assert(pthread_create(&thread, NULL, load_train_unload, path) == 0);
        assert(pthread_join(thread, NULL) == 0);
    }
    for (int i = 0; i < 10; i++) load_train_unload(path);
    assert(LOADED());
}
