// Keeps dpl.dll loaded for good, as -z nodelete does on Linux. Threads that called it hold buffers
// which its code must free, and each reload would use up thread-local slots, of which there are few.

#ifdef _WIN32
#include <windows.h>

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *unused) {
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    (void)unused;
    return reason != DLL_PROCESS_ATTACH || GetModuleHandleExW(flags, (LPCWSTR)self, &self);
}
#else
typedef int nothing; // CMake wants a source file, and C a declaration in it.
#endif
