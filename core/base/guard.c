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
    if (!innermost)
        abort();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(innermost->failure->message, sizeof innermost->failure->message, format, arguments);
    va_end(arguments);
    longjmp(innermost->target, 1);
}
