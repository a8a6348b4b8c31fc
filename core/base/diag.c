#include "base/diag.h"

#include <string.h>

lfx_diag *lfx_diag_find(const lfx_diags *diags, const lfx_diag *like) {
    LFX_EACH (lfx_diag, diag, *diags) {
        if (diag->place.inclusion == like->place.inclusion &&
            diag->place.line == like->place.line && diag->place.column == like->place.column &&
            strcmp(diag->message, like->message) == 0)
            return diag;
    }
    return NULL;
}
