// As much of POSIX as layouts.c needs to fence its samples on Windows.

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { PROT_NONE, PROT_READ, PROT_WRITE };

#define MAP_FAILED NULL
#define sysconf(name) 4096
#define mmap(address, size, ...) VirtualAlloc(address, size, MEM_COMMIT | MEM_RESERVE, PAGE_NOACCESS)

static inline int mprotect(void *start, size_t size, int access) {
    DWORD old;
    return !VirtualProtect(start, size, access & PROT_WRITE ? PAGE_READWRITE : PAGE_READONLY, &old);
}
