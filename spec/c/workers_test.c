/* workers_test.c: batches, on threads that are kept from one to the next. */
#include "tests.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/workers.h"

enum { TASKS = 20, THREADS = 3, SECONDS_TO_HANG = 30 };

static void count(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)index, (void)thread, (void)scratch;
    atomic_fetch_add((atomic_uint *)context, 1);
}

static unsigned tasks_done(void (*task)(void *, uint32_t, uint32_t, lfx_arena *)) {
    atomic_uint done = 0;
    lfx_run_batch(&(lfx_batch){TASKS, THREADS, &done, .task = task});
    return done;
}

static void count_new_threads(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    static _Thread_local bool is_known;
    if (!is_known)
        count(context, index, thread, scratch);
    is_known = true;
}

static void many_batches_share_a_few_threads(void **state) {
    (void)state;
    unsigned threads = 0;
    for (int batch = 0; batch < 100; batch++)
        threads += tasks_done(count_new_threads);
    assert_in_range(threads, 1, THREADS);
}

static void run_inner_batch(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)index, (void)thread, (void)scratch;
    atomic_fetch_add((atomic_uint *)context, tasks_done(count));
}

static void a_task_may_run_a_batch(void **state) {
    (void)state;
    assert_int_equal(tasks_done(run_inner_batch), TASKS * TASKS);
}

static void give_up(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)context, (void)index, (void)thread, (void)scratch;
    lfx_give_up("no luck");
}

static void run_failing_batch(void *context) {
    (void)context;
    tasks_done(give_up);
}

static void a_batch_that_gives_up_leaves_its_threads_working(void **state) {
    (void)state;
    lfx_failure failure;
    assert_false(lfx_guard(run_failing_batch, NULL, &failure));
    assert_string_equal(failure.message, "no luck");
    assert_int_equal(tasks_done(count), TASKS);
}

static void a_forked_child_starts_its_own_threads(void **state) {
    (void)state;
    tasks_done(count);
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_HANG);
        _exit(tasks_done(count) != TASKS);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int test_workers(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_batches_share_a_few_threads),
        cmocka_unit_test(a_task_may_run_a_batch),
        cmocka_unit_test(a_batch_that_gives_up_leaves_its_threads_working),
        cmocka_unit_test(a_forked_child_starts_its_own_threads),
    };
    return cmocka_run_group_tests_name("workers", tests, NULL, NULL);
}
