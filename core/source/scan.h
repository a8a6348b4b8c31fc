/* scan.h: preprocesses a shader once for every assignment of its keys at the same time.
 *
 * The result is a list of runs of tokens, each guarded by the key set in which it is present. The
 * text for one assignment is the runs that contain it, in order. With the flag LIT and the choice
 * COUNT of 1 or 4:
 *
 *     c = base;                   "c = base;"      always
 *     #ifdef LIT
 *     c *= light(COUNT);          "c *= light("    where LIT
 *     #endif                      "1"              where LIT and COUNT is 1
 *                                 "4"              where LIT and COUNT is 4
 *                                 ");"             where LIT
 *
 * A macro has one definition for each of some key sets, so expanding it forks the text. The scan
 * also notes where each key is read: here LIT always, and COUNT where LIT. Guards leave the
 * constraints out: the allowed set only decides which branches are worth reading and which faults
 * count. */
#pragma once
#include "keys/sets.h"
#include "source/sources.h"

typedef struct lfx_version {
    uint16_t number;
    bool es, compatibility;
} lfx_version;

/* Reads "450", "300 es" and the like. Returns false if GLSL has no such version. */
bool lfx_version_parse(const char *text, lfx_version *version);
const char *lfx_version_text(lfx_arena *arena, lfx_version version);

/* A macro from outside the source. Later ones replace earlier ones where their sets overlap. */
typedef struct lfx_predefined {
    const char *name; /* may have parameters: "SQUARE(x)" */
    const char *text; /* NULL undefines */
    lfx_set set;
    lfx_words reads; /* the keys that looking at it reads */
    /* Where `text` only stands in for a value that is not built: that value's text, or "" if it
     * could be anything. Otherwise NULL. */
    const char *unbuilt_text;
    bool is_key;      /* the macro is the one key that it reads */
    lfx_set unlisted; /* where `text` stands in for a name that the effect does not list */
} lfx_predefined;

typedef struct lfx_scan_desc {
    uint32_t file;
    lfx_version version; /* until a #version says otherwise */
    LFX_VEC(lfx_predefined) macros;
    lfx_set allowed;
    /* Says whether the compiler predefines a macro that starts with GL_. NULL means none. */
    bool (*has_extension)(const char *name, lfx_version version);
    const char *missing_extensions; /* on the platform, each between spaces; may be NULL */
} lfx_scan_desc;

typedef struct lfx_token_run {
    uint32_t first, count; /* in the scan's tokens */
    lfx_set set;
} lfx_token_run;

typedef LFX_VEC(lfx_token_run) lfx_runs;

typedef struct lfx_version_set {
    lfx_version version;
    lfx_set set;
} lfx_version_set;

/* One branch of an #if, for messages. */
typedef struct lfx_branch {
    lfx_line directive;
    uint32_t inclusion, last_line;
} lfx_branch;

typedef enum lfx_use { LFX_FOR_PRESENCE, LFX_FOR_VALUE, LFX_FOR_TEXT } lfx_use;

enum { LFX_NO_KEY = INT32_MAX };

/* A place where a macro is looked at and reads a key, or where a condition finds it undefined. */
typedef struct lfx_reading {
    lfx_symbol name;
    lfx_place place;
    lfx_use use;
    uint32_t key; /* or LFX_NO_KEY */
    lfx_set set;
} lfx_reading;

typedef struct lfx_scan {
    lfx_tokens tokens;
    lfx_runs runs;
    LFX_VEC(lfx_version_set) versions;
    LFX_VEC(lfx_branch) branches; /* inner ones first */
    lfx_place file;
    lfx_set known;  /* where the runs are the whole text: no fault and no branch left unread */
    lfx_set *reads; /* for each key, where preprocessing looks at it */
    LFX_VEC(lfx_reading) readings;
    lfx_diags diags;
} lfx_scan;

/* Results live in the sources' arena. Faults go to `scan->diags`, and the scan carries on. */
void lfx_scan_file(lfx_sources *sources, lfx_space *space, lfx_arena *scratch,
                   const lfx_scan_desc *desc, lfx_scan *scan);

/* Records a fault if it can happen, and takes `set` out of what is known. */
void lfx_scan_fault(lfx_scan *scan, lfx_space *space, lfx_set allowed, lfx_diag fault);

lfx_version lfx_scan_version(const lfx_scan *scan, const lfx_space *space,
                             const lfx_value_index *values);
