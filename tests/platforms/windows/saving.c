// Paths are UTF-8 whatever the code page, and saving never costs the old file.

#include "../../c/check.h"

#include <windows.h>

static dpl_model *old, *new, *out;

static int no_temporary_file(void) {
    WIN32_FIND_DATAW found;
    return FindFirstFileW(L".dpl-*", &found) == INVALID_HANDLE_VALUE;
}

static void names_are_what_windows_shows(void) {
    CHECK(CreateDirectoryW(L"données 模型", NULL));
    OK(dpl_save(old, "données 模型\\číslo 🙂.dpl"));
    CHECK(MoveFileW(L"données 模型\\číslo 🙂.dpl", L"données 模型\\модель.dpl"));
    CHECK(file_holds("données 模型/модель.dpl", old));
    OK(dpl_save(new, "données 模型/МОДЕЛЬ.dpl"));
    CHECK(file_holds("données 模型\\модель.dpl", new));
}

static void a_path_may_be_longer_than_max_path(void) {
    char path[2 * 200 + 2] = {0};
    memset(path, 'a', 200);
    CHECK(CreateDirectoryA(path, NULL));
    memset(path + 200, 'b', 201);
    path[200] = '/';
    OK(dpl_save(old, path));
    OK(dpl_save(new, path));
    CHECK(file_holds(path, new));
}

static HANDLE reader_of_the_old(DWORD sharing) {
    OK(dpl_save(old, "model"));
    HANDLE file = CreateFileW(L"model", GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    CHECK(file != INVALID_HANDLE_VALUE);
    return file;
}

static DWORD WINAPI read_slowly(void *file) {
    blob expected = model_blob(old), read = {allocate(expected.size, 1), expected.size};
    DWORD count;
    Sleep(200);
    CHECK(ReadFile(file, read.bytes, (DWORD)read.size, &count, NULL) && same_blobs(read, expected));
    return CloseHandle(file);
}

// As `fopen` opens a file, and as `dpl_load` does.
static void a_save_outlasts_a_reader(void) {
    const DWORD sharing[] = {FILE_SHARE_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE};
    for (size_t i = 0; i < COUNT(sharing); i++) {
        HANDLE reader = CreateThread(NULL, 0, read_slowly, reader_of_the_old(sharing[i]), 0, NULL);
        OK(dpl_save(new, "model"));
        CHECK(WaitForSingleObject(reader, INFINITE) == WAIT_OBJECT_0);
        CHECK(file_holds("model", new) && no_temporary_file());
    }
}

static void a_file_that_cannot_be_replaced_stays_whole(void) {
    HANDLE file = reader_of_the_old(FILE_SHARE_READ);
    FAILS(dpl_save(new, "model"), IO, "model|in use");
    CHECK(CloseHandle(file) && file_holds("model", old) && no_temporary_file());

    // Windows refuses this too, where Wine may not.
    CHECK(SetFileAttributesW(L"model", FILE_ATTRIBUTE_READONLY));
    CHECK(file_holds("model", dpl_save(new, "model") ? old : new) && no_temporary_file());
}

static void bad_paths_are_named(void) {
    FAILS(dpl_load("100%s 无", &out), IO, "100%s 无|os error 2");
    FAILS(dpl_save(old, "no\\such\\folder"), IO, "no\\such\\folder|os error 3");
    FAILS(dpl_save(old, "données 模型"), IO, "données 模型|regular file");
    FAILS(dpl_save(old, "what?"), IO, "what?");
    FAILS(dpl_save(old, "NUL"), IO, "NUL");
    FAILS(dpl_save(old, "caf\xe9"), ARGUMENT, "path|UTF-8");
    CHECK(no_temporary_file());
}

int main(void) {
    dataset data = small_data();
    old = trained(&data, options_with(2, 0));
    new = trained(&data, NULL);
    CHECK(!same_models(old, new));

    names_are_what_windows_shows();
    a_path_may_be_longer_than_max_path();
    a_save_outlasts_a_reader();
    a_file_that_cannot_be_replaced_stays_whole();
    bad_paths_are_named();
}
