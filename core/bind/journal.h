/* journal.h: notes what is learnt from the file system, so that it can be asked again later.
 *
 * A journal is a Lua table. A key is a path and a question's letter. Its value is a hash of the
 * answer, "" if there was nothing there, or false if two answers differed. */
#pragma once
#include "base/files.h"
#include "base/hash.h"
#include "bind/bind.h"

typedef enum lfx_question {
    LFX_ASK_KIND = 'k',
    LFX_ASK_REAL_PATH = 'p',
    LFX_ASK_TEXT = 't',
    LFX_ASK_BYTES = 'b',
    LFX_ASK_NAMES = 'l',
    LFX_ASK_SOURCE = 's',
    LFX_ASK_VARIABLE = 'e' /* of the environment, whose name stands for the path */
} lfx_question;

/* These add to the open journal, if there is one. NULL means that there was nothing there. */
void lfx_note(lua_State *L, lfx_question question, const char *path, const lfx_span *answer);
void lfx_note_names(lua_State *L, const char *path, const lfx_names *names);
void lfx_note_kind(lua_State *L, const char *path, lfx_file_kind kind);

/* Adds to the journal on top of the stack. */
void lfx_put_answer(lua_State *L, lfx_question question, const char *path, const lfx_hash *answer);
