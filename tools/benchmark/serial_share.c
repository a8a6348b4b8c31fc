/* serial_share.c: runs a command, and prints two amounts of its CPU time, in seconds: what it used
 * while no second thread was ready to run, and all of it.
 *
 * A thread that waits for a core counts as ready. So a command that starts 16 threads shows on two
 * cores, however busy, how much of its work more cores could not share. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLE_MICROSECONDS = 500 };

static int is_ready(pid_t process, const char *thread) {
    char path[320], line[256] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%s/stat", (int)process, thread);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && name_end[2] == 'R';
}

static int has_two_ready(pid_t process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", (int)process);
    DIR *threads = opendir(path);
    if (!threads)
        return 0;
    int ready = 0;
    for (const struct dirent *thread; ready < 2 && (thread = readdir(threads));)
        ready += thread->d_name[0] != '.' && is_ready(process, thread->d_name);
    closedir(threads);
    return ready == 2;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    pid_t process = fork();
    if (process == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    clockid_t clock;
    if (process < 0 || clock_getcpuclockid(process, &clock) != 0)
        return 1;

    double before = 0, shared = 0;
    int status;
    struct rusage usage;
    struct timespec used;
    while (wait4(process, &status, WNOHANG, &usage) == 0) {
        if (clock_gettime(clock, &used) == 0) {
            double now = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
            shared += has_two_ready(process) ? now - before : 0;
            before = now;
        }
        usleep(SAMPLE_MICROSECONDS);
    }
    double all = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    printf("%f %f\n", all - shared, all);
    return !WIFEXITED(status) || WEXITSTATUS(status) != 0;
}
