#include "base/watcher.h"

#include <stdlib.h>
#include <uv.h>

struct lfx_watcher {
    uv_loop_t loop;
    uv_timer_t timer;
    bool has_news, has_timed_out;
    uint32_t count;
    uv_fs_event_t folders[];
};

static void on_event(uv_fs_event_t *folder, const char *name, int events, int status) {
    (void)name, (void)events, (void)status;
    ((lfx_watcher *)folder->loop->data)->has_news = true;
}

static void on_timeout(uv_timer_t *timer) {
    ((lfx_watcher *)timer->loop->data)->has_timed_out = true;
    uv_stop(timer->loop);
}

lfx_watcher *lfx_watcher_start(lfx_names folders) {
    lfx_watcher *watcher = calloc(1, sizeof *watcher + folders.count * sizeof(uv_fs_event_t));
    if (!watcher || uv_loop_init(&watcher->loop) != 0) {
        free(watcher);
        return NULL;
    }
    watcher->loop.data = watcher;
    watcher->count = folders.count;
    uv_timer_init(&watcher->loop, &watcher->timer);
    for (uint32_t i = 0; i < folders.count; i++) {
        uv_fs_event_init(&watcher->loop, &watcher->folders[i]);
        uv_fs_event_start(&watcher->folders[i], on_event, LFX_NATIVE(folders.items[i]), 0);
    }
    return watcher;
}

bool lfx_watcher_wait(lfx_watcher *watcher, double seconds) {
    watcher->has_news = watcher->has_timed_out = false;
    uv_update_time(&watcher->loop);
    uv_timer_start(&watcher->timer, on_timeout, (uint64_t)(seconds * 1000), 0);
    while (!watcher->has_news && !watcher->has_timed_out)
        uv_run(&watcher->loop, UV_RUN_ONCE);
    uv_timer_stop(&watcher->timer);
    return watcher->has_news;
}

void lfx_watcher_stop(lfx_watcher *watcher) {
    uv_close((uv_handle_t *)&watcher->timer, NULL);
    for (uint32_t i = 0; i < watcher->count; i++)
        uv_close((uv_handle_t *)&watcher->folders[i], NULL);
    uv_run(&watcher->loop, UV_RUN_DEFAULT);
    uv_loop_close(&watcher->loop);
    free(watcher);
}
