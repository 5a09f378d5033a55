# How each system links the libraries, and what is installed with them. Make includes this file and
# rules.cmake reads it, so every rule is one line of the form `key = value`.
#
# A value may use $(VERSION), $(MAJOR), the folder $(PACKAGING), and $(name), which is dpl or dpl_lite.
#   static, shared   the files of the static and the shared library
#   link             the file that a linker is given in place of the shared library
#   dpl, dpl_lite    the system libraries that each of ours needs
#   flags            for linking a shared library
#   export           the flag that keeps and exports one $(function); Windows has a .def file instead

# libdpl exports every function that dpl.h declares. This finds their names, one line at a time.
declaration = ^[a-z].*[ *](dpl_[a-z0-9_]+)[(].*

# nodelete makes dlclose safe: threads that called the library still hold thread-local data in it.
elf = -Wl,--version-script=$(PACKAGING)/dpl.map,--gc-sections,--as-needed,--strip-debug,-z,nodelete,-z,relro,-z,now

Linux.static = lib$(name).a
Linux.shared = lib$(name).so.$(MAJOR)
Linux.link = lib$(name).so
Linux.dpl = -lpthread -lm -ldl -lrt -lutil
Linux.dpl_lite = -lpthread
Linux.flags = $(elf) -Wl,-z,defs -static-libgcc
Linux.export = -Wl,--undefined=$(function)

# An app's libraries have no version in their names, and some devices have 16 kB pages.
Android.static = lib$(name).a
Android.shared = lib$(name).so
Android.dpl = -lm -ldl -llog
Android.flags = $(elf) -Wl,-z,max-page-size=16384
Android.export = -Wl,--undefined=$(function)

# macOS and iOS.
Darwin.static = lib$(name).a
Darwin.shared = lib$(name).$(MAJOR).dylib
Darwin.link = lib$(name).dylib
Darwin.dpl = -liconv -lm
Darwin.flags = -Wl,-dead_strip
Darwin.export = -Wl,-u,_$(function),-exported_symbol,_$(function)

MinGW.static = lib$(name).a
MinGW.shared = $(name).dll
MinGW.link = lib$(name).dll.a
MinGW.dpl = -lkernel32 -lntdll -luserenv -lws2_32 -ldbghelp -lbcrypt -ladvapi32
MinGW.flags = -static-libgcc -static -Wl,--gc-sections,--strip-debug

MSVC.static = $(name)_static.lib
MSVC.shared = $(name).dll
MSVC.link = $(name).lib
MSVC.dpl = kernel32.lib ntdll.lib userenv.lib ws2_32.lib dbghelp.lib bcrypt.lib advapi32.lib
MSVC.flags = -Wl,/OPT:REF

# Bare metal has no shared libraries.
Generic.static = lib$(name).a

# The rest of the installed tree. Each part has its files and its folder under the prefix. A file that
# ends in .in is a template, and is installed without that ending.
parts = headers pkgconfig cmake licences
headers.files = include/dpl.h include/dpl.hpp
headers.folder = $(INSTALL_INCLUDEDIR)
pkgconfig.files = packaging/dpl.pc.in packaging/dpl-lite.pc.in
pkgconfig.folder = $(INSTALL_LIBDIR)/pkgconfig
cmake.files = packaging/dpl-config.cmake.in packaging/dpl-config-version.cmake.in
cmake.folder = $(INSTALL_LIBDIR)/cmake/dpl
licences.files = LICENSE-MIT LICENSE-APACHE
licences.folder = share/doc/libdpl
