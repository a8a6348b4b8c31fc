#include "base/children.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* A compiler is often a script that starts the real one, so each child leads a process group, which
 * is killed as a whole. Windows has none, and there libuv ends the children with their parent. */
#ifdef _WIN32
enum { SPAWN_FLAGS = UV_PROCESS_WINDOWS_HIDE, KILLS_GROUP = 0 };
static const int interruptions[] = {SIGINT, SIGTERM};
#else
enum { SPAWN_FLAGS = UV_PROCESS_DETACHED, KILLS_GROUP = 1 };
static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
#endif

enum { INTERRUPTION_COUNT = sizeof interruptions / sizeof *interruptions, PATH_SIZE = 4096 };

typedef enum seat_state { FREE, RUNNING, CLOSING, ENDED } seat_state;

typedef struct child {
    uv_process_t process;
    seat_state state;
    lfx_child_ending ending;
} child;

struct lfx_children {
    uv_loop_t loop;
    uv_timer_t timer;
    void (*handlers[INTERRUPTION_COUNT])(int); /* as they were before */
    char folder[PATH_SIZE];
    child seats[LFX_MAX_CHILDREN];
};

static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = number;
}

static int make_folder(char folder[PATH_SIZE]) {
    static const char name[] = "/luafx-XXXXXX";
    size_t length = PATH_SIZE - sizeof name;
    int status = uv_os_tmpdir(folder, &length);
    if (status != 0)
        return status;
    snprintf(folder + length, sizeof name, "%s", name);
    uv_fs_t request;
    if ((status = uv_fs_mkdtemp(NULL, &request, folder, NULL)) == 0)
        snprintf(folder, PATH_SIZE, "%s", request.path);
    uv_fs_req_cleanup(&request);
    return status;
}

/* Unlinking comes first, so a link to a folder is never followed. */
static void remove_tree(const char *path) {
    uv_fs_t request;
    const int status = uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    if (status == 0)
        return;
    if (uv_fs_scandir(NULL, &request, path, 0, NULL) > 0) {
        char inner[PATH_SIZE];
        for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
            if (snprintf(inner, sizeof inner, "%s/%s", path, entry.name) < (int)sizeof inner)
                remove_tree(inner);
    }
    uv_fs_req_cleanup(&request);
    uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

const char *lfx_children_open(lfx_children **children) {
    lfx_children *made = calloc(1, sizeof *made);
    int status = made ? uv_loop_init(&made->loop) : UV_ENOMEM;
    if (status == 0 && (status = make_folder(made->folder)) != 0)
        uv_loop_close(&made->loop);
    if (status != 0) {
        free(made);
        return uv_strerror(status);
    }
    uv_timer_init(&made->loop, &made->timer);
    for (int i = 0; i < INTERRUPTION_COUNT; i++)
        if ((made->handlers[i] = signal(interruptions[i], note_interruption)) == SIG_IGN)
            signal(interruptions[i], SIG_IGN);
    *children = made;
    return NULL;
}

void lfx_children_close(lfx_children *children) {
    for (uint32_t seat = 0; seat < LFX_MAX_CHILDREN; seat++)
        lfx_child_kill(children, seat);
    uv_close((uv_handle_t *)&children->timer, NULL);
    uv_run(&children->loop, UV_RUN_DEFAULT);
    uv_loop_close(&children->loop);
    remove_tree(children->folder);
    for (int i = 0; i < INTERRUPTION_COUNT; i++)
        signal(interruptions[i], children->handlers[i]);
    free(children);
    const int number = interruption;
    interruption = 0;
    if (number)
        raise(number);
}

const char *lfx_children_folder(const lfx_children *children) {
    return children->folder;
}

bool lfx_child_is_seated(const lfx_children *children, uint32_t seat) {
    return children->seats[seat].state != FREE;
}

static void note_closing(uv_handle_t *handle) {
    ((child *)handle->data)->state = ENDED;
}

static void note_exit(uv_process_t *process, int64_t status, int number) {
    child *self = process->data;
    self->ending.status = status;
    self->ending.signal = number;
    self->state = CLOSING;
    uv_close((uv_handle_t *)process, note_closing);
}

static uv_file create_file(const char *path) {
    uv_fs_t request;
    const int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC;
    const uv_file file = uv_fs_open(NULL, &request, path, flags, 0600, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

static void close_file(uv_file file) {
    uv_fs_t request;
    if (file < 0)
        return;
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
}

static int spawn(uv_loop_t *loop, child *self, char **words, uv_file out, uv_file errors) {
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                      {.flags = UV_INHERIT_FD, .data.fd = out},
                                      {.flags = UV_INHERIT_FD, .data.fd = errors}};
    const uv_process_options_t options = {.exit_cb = note_exit,
                                          .file = words[0],
                                          .args = words,
                                          .flags = SPAWN_FLAGS,
                                          .stdio_count = sizeof streams / sizeof *streams,
                                          .stdio = streams};
    const int status = uv_spawn(loop, &self->process, &options);
    self->process.data = self;
    self->state = RUNNING;
    if (status != 0) {
        uv_close((uv_handle_t *)&self->process, note_closing);
        while (self->state != ENDED)
            uv_run(loop, UV_RUN_NOWAIT);
        self->state = FREE;
    }
    return status;
}

/* Files, not pipes: a server that the child leaves running would hold a pipe open. */
const char *lfx_child_start(lfx_children *children, uint32_t seat, char **words,
                            const char *out_path, const char *error_path) {
    child *self = &children->seats[seat];
    self->ending.seat = seat;
    const uv_file out = create_file(out_path), errors = create_file(error_path);
    int status = out < 0 ? out : errors;
    if (status >= 0)
        status = spawn(&children->loop, self, words, out, errors);
    close_file(out);
    close_file(errors);
    return status < 0 ? uv_strerror(status) : NULL;
}

void lfx_child_kill(lfx_children *children, uint32_t seat) {
    child *self = &children->seats[seat];
    if (self->state == RUNNING && !(KILLS_GROUP && uv_kill(-self->process.pid, SIGKILL) == 0))
        uv_process_kill(&self->process, SIGKILL);
}

static void stop_loop(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

lfx_children_event lfx_children_wait(lfx_children *children, double seconds,
                                     lfx_child_ending *ending) {
    uv_update_time(&children->loop);
    uv_timer_start(&children->timer, stop_loop, (uint64_t)(seconds * 1000), 0);
    while (!interruption) {
        for (child *self = children->seats; self < children->seats + LFX_MAX_CHILDREN; self++)
            if (self->state == ENDED) {
                self->state = FREE;
                *ending = self->ending;
                return LFX_CHILD_ENDED;
            }
        if (!uv_is_active((uv_handle_t *)&children->timer))
            return LFX_CHILDREN_RUN_ON;
        uv_run(&children->loop, UV_RUN_ONCE);
    }
    return LFX_CHILDREN_INTERRUPTED;
}
