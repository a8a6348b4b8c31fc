/* process.h: clocks, terminals, and a watchdog for code that cannot be interrupted. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

double lfx_wall_seconds(void);
/* What all of this process's threads have used, which a busy machine does not inflate. */
double lfx_processor_seconds(void);

bool lfx_is_terminal(int descriptor);
bool lfx_executable_path(char *buffer, size_t capacity);

typedef struct lfx_watchdog lfx_watchdog;

/* Calls `bark` on another thread once `seconds` have passed on both clocks.
 * Returns NULL if no thread can be started. */
lfx_watchdog *lfx_watchdog_start(double seconds, void (*bark)(const void *context),
                                 const void *context);
void lfx_watchdog_stop(lfx_watchdog *watchdog);
