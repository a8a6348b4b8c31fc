/* sheet.h: puts pictures side by side, each above its label, and saves them as a PNG file. */
#pragma once
#include "support.h"

typedef struct vw_cell {
    const uint8_t *texels; /* RGBA8, from the bottom row */
    const char *label;     /* lines of ASCII; "" for none */
} vw_cell;

typedef struct vw_sheet {
    uint32_t width, height; /* of each picture */
    uint32_t columns;
    uint32_t count;
    const vw_cell *cells;
} vw_sheet;

void vw_save_sheet(const vw_sheet *sheet, const char *path);
