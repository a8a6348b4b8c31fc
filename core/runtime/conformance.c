/* conformance.c: binds right and wrong members through a backend, and judges its answers. */
#include "luafx_conformance.h"

#include <stdio.h>
#include <string.h>

#include "engine_format.h"

enum { KIND, ABSENT_IS_SILENT, BINDS, MISSING_MEMBER, WRONG_SIZE, ERROR_WRITES_NOTHING };
enum { MOST_NUMBERS = 16 };

#define NO_SUCH_BLOCK "lfx_no_shader_has_this_block"
#define NO_SUCH_MEMBER "lfx_no_block_has_this_member"

typedef struct trial {
    lfx_binder binder; /* the backend's, with its uploads counted */
    const lfx_backend *backend;
    const lfx_program *program;
    uint64_t (*writes)(void *user);
    uint64_t uploads;
    bool wrote; /* in the last binding */
    const char *block;
    char member[LFX_MAX_NAME];
    uint32_t count; /* of its floats */
    lfx_check *checks;
} trial;

static bool counted_upload(void *user, const lfx_program *program, lfx_stage stage,
                           const lfx_resource *block, const void *bytes) {
    trial *t = (trial *)user;
    t->uploads++;
    return t->backend->upload_block &&
           t->backend->upload_block(t->backend->user, program, stage, block, bytes);
}

static uint64_t writes_so_far(const trial *t) {
    return t->uploads + (t->writes ? t->writes(t->backend->user) : 0);
}

static bool sees_writes(const trial *t) {
    return t->writes || !t->backend->bind_members;
}

static lfx_binding attempt(trial *t, const char *block, const lfx_member *members, uint32_t count) {
    uint64_t before = writes_so_far(t);
    lfx_binding outcome = lfx_bind_block(&t->binder, t->program, block, members, count);
    t->wrote = writes_so_far(t) != before;
    return outcome;
}

static void judge(trial *t, int check, lfx_verdict verdict, const char *why) {
    t->checks[check].verdict = verdict;
    lfx_complain(&t->checks[check].why, "%s", verdict == LFX_PASSED ? "" : why);
}

/* Goes down to the first element of the first member, until that is a vector or a matrix. */
static bool name_a_leaf(trial *t, lfx_field field) {
    size_t length = (size_t)snprintf(t->member, sizeof t->member, "%s", field.name);
    while (length < sizeof t->member) {
        const lfx_field parent = field;
        char *end = t->member + length;
        t->count = lfx_field_numbers(&parent);
        if (t->count > 0 && t->count <= MOST_NUMBERS)
            return true;
        if (lfx_element_at(&parent, 0, &field))
            length += (size_t)snprintf(end, sizeof t->member - length, "[0]");
        else if (lfx_member_at(&parent, 0, &field))
            length += (size_t)snprintf(end, sizeof t->member - length, ".%s", field.name);
        else
            break;
    }
    return false;
}

static bool find_subject(trial *t, const lfx_variant *variant) {
    lfx_resource block;
    lfx_field member;
    for (uint32_t i = 0; lfx_resource_at(variant, i, &block); i++) {
        bool is_loose = strcmp(block.name, LFX_LOOSE_BLOCK) == 0;
        t->block = block.name;
        for (uint32_t m = 0; lfx_is_block(&block) && lfx_member_at(&block.field, m, &member); m++)
            if ((!is_loose || lfx_reads_loose(variant, m)) && name_a_leaf(t, member))
                return true;
    }
    return false;
}

/* The faulty member comes last, to catch a backend that writes as it goes. */
static bool expect_error(trial *t, int check, const lfx_member members[2]) {
    const char *message = t->binder.error.message;
    lfx_binding outcome = attempt(t, t->block, members, 2);
    if (outcome == LFX_BOUND)
        judge(t, check, LFX_FAILED, "it answered true, and said nothing");
    else if (outcome != LFX_DRIFTED)
        judge(t, check, LFX_FAILED, "it answered false, as if there were no such block");
    else if (!strstr(message, t->block) || !strstr(message, members[1].name))
        judge(t, check, LFX_FAILED, "its message does not name both the block and the member");
    else
        judge(t, check, LFX_PASSED, "");
    return t->wrote;
}

static void check_member_rule(trial *t, lfx_member right) {
    lfx_member missing[2] = {right, {NO_SUCH_MEMBER, right.numbers, 1}};
    lfx_member too_long[2] = {right, {right.name, right.numbers, right.count + 1}};
    bool wrote = expect_error(t, MISSING_MEMBER, missing);
    wrote = expect_error(t, WRONG_SIZE, too_long) || wrote;
    if (sees_writes(t))
        judge(t, ERROR_WRITES_NOTHING, wrote ? LFX_FAILED : LFX_PASSED,
              "it wrote a block that had a faulty member");
}

static bool run_checks(trial *t) {
    static const float numbers[MOST_NUMBERS + 1] = {1};
    lfx_member member = {t->member, numbers, t->count};
    lfx_binding absent = attempt(t, NO_SUCH_BLOCK, &member, 1);
    bool reflects = absent != LFX_BOUND;
    judge(t, KIND, absent == LFX_DRIFTED ? LFX_FAILED : LFX_PASSED, "it answered with an error");
    for (int check = ABSENT_IS_SILENT; check <= ERROR_WRITES_NOTHING; check++)
        judge(t, check, LFX_SKIPPED,
              reflects ? "there is no function to count its writes" : "it has no reflection");
    if (reflects && sees_writes(t))
        judge(t, ABSENT_IS_SILENT, t->wrote ? LFX_FAILED : LFX_PASSED, "it wrote something");

    lfx_binding bound = attempt(t, t->block, &member, 1);
    if (bound == LFX_DRIFTED)
        judge(t, BINDS, LFX_FAILED, t->binder.error.message);
    else if (bound != LFX_BOUND)
        judge(t, BINDS, LFX_FAILED, "it answered false for a block that the program has");
    else
        judge(t, BINDS, reflects && sees_writes(t) && !t->wrote ? LFX_FAILED : LFX_PASSED,
              "it answered true, and wrote nothing");
    if (reflects)
        check_member_rule(t, member);
    return absent == LFX_ABSENT;
}

bool lfx_check_backend(lfx_binder *binder, const lfx_program *program,
                       uint64_t (*writes)(void *user), lfx_conformance *report) {
    static const char names[LFX_CHECK_COUNT][48] = {
        "a block that no shader has is no error",   "an absent block reaches no graphics API",
        "a block with the right members is bound",  "a missing member is an error that names both",
        "a wrong size is an error that names both", "nothing is written after an error"};
    trial t;
    memset(&t, 0, sizeof t);
    memset(report, 0, sizeof *report);
    t.binder = *binder;
    t.backend = &binder->backend;
    t.program = program;
    t.writes = writes;
    t.checks = report->checks;
    if (!binder->backend.bind_members) {
        t.binder.backend.user = &t;
        t.binder.backend.upload_block = counted_upload;
    }
    bool has_subject = false;
    for (int stage = 0; stage < LFX_STAGE_COUNT && !has_subject; stage++)
        has_subject = find_subject(&t, &program->stages[stage]);
    for (int check = 0; check <= ERROR_WRITES_NOTHING; check++) {
        report->checks[check].name = names[check];
        judge(&t, check, check == BINDS ? LFX_FAILED : LFX_SKIPPED,
              "the program has no uniform block to try");
    }
    report->reflects = has_subject && run_checks(&t);
    for (int check = 0; check <= ERROR_WRITES_NOTHING; check++) {
        report->passed += report->checks[check].verdict == LFX_PASSED;
        report->failed += report->checks[check].verdict == LFX_FAILED;
        report->skipped += report->checks[check].verdict == LFX_SKIPPED;
    }
    return report->failed == 0;
}
