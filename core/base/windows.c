/* windows.c: system.h for Windows. The executable's manifest makes UTF-8 its code page, so the
 * arguments, the environment and the C library's paths need no conversion. */
#include "base/system.h"

#ifdef _WIN32
#include <uv.h>

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/files.h"
#include "base/paths.h"

/* A folder's path must leave room for a name of 8.3 letters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

static const wchar_t *widen(const char *text, wchar_t *buffer) {
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, buffer, LFX_LONGEST_PATH))
        buffer[0] = 0;
    return buffer;
}
#define WIDE(text) widen((text), (wchar_t[LFX_LONGEST_PATH]){0})

/* Returns the length in UTF-16, or 0. */
static DWORD make_absolute(const char *path, char *buffer, int capacity) {
    wchar_t full[LFX_LONGEST_PATH];
    const DWORD length = GetFullPathNameW(WIDE(path), LFX_LONGEST_PATH, full, NULL);
    const bool fits = length > 0 && length < LFX_LONGEST_PATH &&
                      WideCharToMultiByte(CP_UTF8, 0, full, -1, buffer, capacity, NULL, NULL);
    return fits ? length : 0;
}

const char *lfx_native_path(const char *path, char *buffer) {
    static const char drive[] = "\\\\?\\", share[] = "\\\\?\\UNC";
    enum { ROOM = sizeof share };
    char *full = buffer + ROOM;
    const DWORD length = make_absolute(path, full, LFX_LONGEST_PATH - ROOM);
    if (!length || (length <= LONGEST_PLAIN_PATH && strlen(path) <= LONGEST_PLAIN_PATH))
        return path;
    if (lfx_starts_with(full, drive) || lfx_starts_with(full, "\\\\.\\"))
        return full;
    const bool is_share = full[0] == '\\'; /* which keeps one of its two backslashes */
    const size_t size = is_share ? sizeof share - 1 : sizeof drive - 1;
    return memcpy(full + is_share - size, is_share ? share : drive, size);
}

/* The console outlives us, and its shell expects it as it was. */
static struct {
    UINT code_page;
    DWORD mode;
    bool has_mode;
} console;

static void restore_console(void) {
    fflush(NULL);
    if (console.code_page)
        SetConsoleOutputCP(console.code_page);
    if (console.has_mode)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), console.mode);
}

static SRWLOCK saving = SRWLOCK_INIT;

/* Windows calls this on a thread of its own, and then ends the process. */
static BOOL WINAPI on_interruption(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&saving);
    restore_console();
    return FALSE;
}

void lfx_prepare_process(void) {
    _fmode = _O_BINARY;
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    console.has_mode = GetConsoleMode(errors, &console.mode);
    if (console.has_mode)
        SetConsoleMode(errors,
                       console.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    /* A build tool runs many programs on one console, with pipes, and they must not fight over it.
     */
    if (console.has_mode || uv_guess_handle(1) == UV_TTY) {
        console.code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    atexit(restore_console);
    SetConsoleCtrlHandler(on_interruption, TRUE);
}

void lfx_hold_interruptions(void) {
    AcquireSRWLockShared(&saving);
}

void lfx_release_interruptions(void) {
    ReleaseSRWLockShared(&saving);
}

bool lfx_is_device(const char *path) {
    char full[MAX_PATH];
    return make_absolute(path, full, sizeof full) && lfx_starts_with(full, "\\\\.\\") &&
           full[5] != ':';
}

/* A file can be renamed only while all who have it open allow its deletion. */
bool lfx_is_held(const char *path) {
    const DWORD all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const HANDLE file =
        CreateFileW(WIDE(LFX_NATIVE(path)), DELETE, all, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* The drivers of some RAM disks and virtual drives cannot name a file from its handle. */
char *lfx_unresolved_path(lfx_arena *arena, const char *path) {
    char full[LFX_LONGEST_PATH];
    return lfx_file_kind_of(path) && make_absolute(path, full, sizeof full)
               ? lfx_own_path(arena, full)
               : NULL;
}

char *lfx_lower_case(lfx_arena *arena, lfx_span name) {
    const int room = (int)name.size + 1;
    wchar_t *wide = LFX_NEW(arena, wchar_t, room), *lower = LFX_NEW(arena, wchar_t, room);
    char *text = lfx_alloc(arena, 3 * (size_t)room);
    MultiByteToWideChar(CP_UTF8, 0, name.data, (int)name.size, wide, room);
    LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, wide, -1, lower, room);
    WideCharToMultiByte(CP_UTF8, 0, lower, -1, text, 3 * room, NULL, NULL);
    return text;
}

void lfx_touch(const char *path) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    const double seconds = (double)now.tv_sec + now.tv_usec * 1e-6;
    uv_fs_t request;
    uv_fs_utime(NULL, &request, LFX_NATIVE(path), seconds, seconds, NULL);
    uv_fs_req_cleanup(&request);
}

static bool is_this_user(PSID user) {
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } own;
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    const bool is_known = GetTokenInformation(token, TokenUser, &own, sizeof own, &size);
    CloseHandle(token);
    return is_known && EqualSid(user, own.token.User.Sid);
}

/* Only the owner counts, since by default every user may write to a folder such as D:\game.
 * A disk that keeps no owners, as with FAT, names "everyone". */
const char *lfx_open_to_others(const char *path) {
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR description;
    if (GetNamedSecurityInfoW((wchar_t *)WIDE(LFX_NATIVE(path)), SE_FILE_OBJECT,
                              OWNER_SECURITY_INFORMATION, &owner, NULL, NULL, NULL,
                              &description) != ERROR_SUCCESS)
        return NULL;
    const bool is_trusted = !owner || is_this_user(owner) || IsWellKnownSid(owner, WinWorldSid) ||
                            IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
                            IsWellKnownSid(owner, WinLocalSystemSid);
    LocalFree(description);
    return is_trusted ? NULL : "belongs to another user";
}

const char *lfx_words_for(int status) {
    if (status == UV_EBUSY)
        return "another program has it open";
    return status < 0 ? uv_strerror(status) : NULL;
}
#endif
