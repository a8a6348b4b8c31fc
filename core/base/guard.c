#include "base/guard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct frame {
    jmp_buf target;
    lfx_failure *failure;
} frame;

static _Thread_local frame *innermost;
static _Thread_local void (*last_resort)(void *context, const char *message);
static _Thread_local void *last_resort_context;

void lfx_set_last_resort(void (*leave)(void *context, const char *message), void *context) {
    last_resort = leave;
    last_resort_context = context;
}

bool lfx_guard(void (*work)(void *context), void *context, lfx_failure *failure) {
    frame *outer = innermost;
    frame here = {.failure = failure};
    if (setjmp(here.target)) {
        innermost = outer;
        return false;
    }
    innermost = &here;
    work(context);
    innermost = outer;
    return true;
}

void lfx_give_up(const char *format, ...) {
    lfx_failure failure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    if (innermost) {
        *innermost->failure = failure;
        longjmp(innermost->target, 1);
    }
    if (last_resort)
        last_resort(last_resort_context, failure.message);
    abort();
}
