#include "base/files.h"

#include <string.h>
#include <uv.h>

#include "base/paths.h"
#include "base/sort.h"

enum { MOST_BYTES_A_CALL = 1 << 30 };

static int look_at(const char *path, bool follows_links, uv_stat_t *facts) {
    uv_fs_t request;
    const int status =
        (follows_links ? uv_fs_stat : uv_fs_lstat)(NULL, &request, LFX_NATIVE(path), NULL);
    *facts = request.statbuf;
    uv_fs_req_cleanup(&request);
    return status;
}

static lfx_file_kind kind_of(const uv_stat_t *facts) {
    const uint64_t type = facts->st_mode & S_IFMT;
    return type == S_IFDIR ? LFX_FOLDER : type == S_IFREG ? LFX_PLAIN_FILE : LFX_NO_FILE;
}

lfx_file_kind lfx_file_kind_of(const char *path) {
    uv_stat_t facts;
    return look_at(path, true, &facts) == 0 ? kind_of(&facts) : LFX_NO_FILE;
}

/* What libuv has found, on its way into an arena. */
typedef struct answer {
    uv_fs_t request;
    lfx_arena *arena;
    lfx_names names;
} answer;

static void copy_path(void *context) {
    answer *found = context;
    LFX_PUSH(found->arena, found->names, lfx_own_path(found->arena, found->request.ptr));
}

static void copy_names(void *context) {
    answer *found = context;
    for (uv_dirent_t entry; uv_fs_scandir_next(&found->request, &entry) == 0;)
        LFX_PUSH(found->arena, found->names, lfx_string(found->arena, lfx_span_of(entry.name)));
}

/* Frees libuv's memory even if the arena has none. */
static bool take(answer *found, int status, void (*copy)(void *context)) {
    lfx_failure failure;
    const bool gave_up = status >= 0 && !lfx_guard(copy, found, &failure);
    uv_fs_req_cleanup(&found->request);
    if (gave_up)
        lfx_give_up("%s", failure.message);
    return status >= 0;
}

const char *lfx_real_path(lfx_arena *arena, const char *path) {
    answer found = {.arena = arena};
    const int status = uv_fs_realpath(NULL, &found.request, LFX_NATIVE(path), NULL);
    if (take(&found, status, copy_path))
        return found.names.items[0];
    return status == UV_ENOENT ? NULL : lfx_unresolved_path(arena, path);
}

const char *lfx_link_target(lfx_arena *arena, const char *path) {
    answer found = {.arena = arena};
    const int status = uv_fs_readlink(NULL, &found.request, LFX_NATIVE(path), NULL);
    return take(&found, status, copy_path) ? found.names.items[0] : NULL;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *lfx_list_folder(lfx_arena *arena, const char *path, lfx_names *names) {
    answer found = {.arena = arena};
    const int status = uv_fs_scandir(NULL, &found.request, LFX_NATIVE(path), 0, NULL);
    take(&found, status, copy_names);
    lfx_sort(found.names.items, found.names.count, sizeof *found.names.items, by_bytes);
    *names = found.names;
    return lfx_words_for(status);
}

int lfx_open_file(const char *path, int flags) {
    uv_fs_t request;
    const int file = uv_fs_open(NULL, &request, LFX_NATIVE(path), flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

int lfx_close_file(int file) {
    uv_fs_t request;
    const int status = uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return status;
}

int lfx_transfer(int file, bool writes, lfx_span *bytes) {
    size_t done = 0;
    int count = 1;
    for (; done < bytes->size && count > 0; done += count > 0 ? (size_t)count : 0) {
        const size_t rest = bytes->size - done;
        const uv_buf_t part =
            uv_buf_init((char *)bytes->data + done,
                        rest < MOST_BYTES_A_CALL ? (unsigned)rest : MOST_BYTES_A_CALL);
        uv_fs_t request;
        count = (writes ? uv_fs_write : uv_fs_read)(NULL, &request, file, &part, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
    }
    bytes->size = done;
    return count < 0 ? count : 0;
}

static const char *read_file(lfx_arena *arena, const char *path, size_t limit, lfx_span *bytes) {
    uv_stat_t facts;
    int status = look_at(path, true, &facts);
    if (status != 0)
        return lfx_words_for(status);
    if (kind_of(&facts) != LFX_PLAIN_FILE)
        return kind_of(&facts) == LFX_FOLDER ? "it is a folder" : "it is not a plain file";
    const size_t size = (size_t)facts.st_size;
    if (size > limit)
        return "it is larger than the limit of 16 MB for a text file";
    *bytes = (lfx_span){lfx_alloc(arena, size + 1), size};
    const int file = lfx_open_file(path, UV_FS_O_RDONLY);
    if (file < 0)
        return lfx_words_for(file);
    status = lfx_transfer(file, false, bytes);
    lfx_close_file(file);
    return lfx_words_for(status);
}

const char *lfx_read_bytes(lfx_arena *arena, const char *path, lfx_span *bytes) {
    return read_file(arena, path, SIZE_MAX, bytes);
}

const char *lfx_read_text(lfx_arena *arena, const char *path, lfx_span *text) {
    lfx_span bytes = {"", 0};
    const char *problem = read_file(arena, path, LFX_MAX_TEXT_FILE_SIZE, &bytes);
    if (problem)
        return problem;
    if (lfx_starts_with(bytes.data, "\xFF\xFE") || lfx_starts_with(bytes.data, "\xFE\xFF"))
        return "it is saved as UTF-16; save it as UTF-8";
    if (memchr(bytes.data, 0, bytes.size))
        return "it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text";
    const char *from = bytes.data + (lfx_starts_with(bytes.data, "\xEF\xBB\xBF") ? 3 : 0);
    char *to = (char *)bytes.data;
    for (; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    *text = (lfx_span){bytes.data, (size_t)(to - bytes.data)};
    return NULL;
}

bool lfx_file_holds(const char *path, lfx_span bytes) {
    uv_stat_t facts;
    if (look_at(path, true, &facts) != 0 || kind_of(&facts) != LFX_PLAIN_FILE ||
        facts.st_size != bytes.size)
        return false;
    const int file = lfx_open_file(path, UV_FS_O_RDONLY);
    if (file < 0)
        return false;
    char block[1 << 15];
    size_t same = 0;
    for (lfx_span got = {block, sizeof block}; lfx_transfer(file, false, &got) == 0 && got.size &&
                                               got.size <= bytes.size - same &&
                                               memcmp(block, bytes.data + same, got.size) == 0;)
        same += got.size;
    lfx_close_file(file);
    return same == bytes.size;
}

bool lfx_file_details(const char *path, uint64_t *size, double *modified) {
    uv_stat_t facts;
    if (look_at(path, false, &facts) != 0 || kind_of(&facts) != LFX_PLAIN_FILE)
        return false;
    *size = facts.st_size;
    *modified = (double)facts.st_mtim.tv_sec + (double)facts.st_mtim.tv_nsec * 1e-9;
    return true;
}

bool lfx_file_identity(const char *path, uint64_t identity[2]) {
    uv_stat_t facts;
    if (look_at(path, true, &facts) != 0)
        return false;
    identity[0] = facts.st_dev;
    identity[1] = facts.st_ino;
    return true;
}
