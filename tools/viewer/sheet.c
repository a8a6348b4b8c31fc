/* sheet.c: lays out pictures and their labels. */
#include "sheet.h"

#include <errno.h>
#include <string.h>

#include <stb/stb_image_write.h>
#pragma GCC diagnostic ignored "-Wunused-function" /* the font's functions are all static */
#include <stb/stb_easy_font.h>

enum { LINE_HEIGHT = 12, MARGIN = 4, PAPER = 24, INK = 230, LONGEST_LINE = 256 };

typedef struct canvas {
    uint8_t *rgb; /* from the top row */
    size_t width, height;
} canvas;

static uint8_t *pixel(const canvas *c, size_t x, size_t y) {
    return c->rgb + (y * c->width + x) * 3;
}

static uint32_t line_count(const char *label) {
    uint32_t count = *label != '\0';
    for (; *label; label++)
        count += *label == '\n';
    return count;
}

/* Centres one line in a box, and cuts off what does not fit. */
static void print_line(const canvas *c, char *line, size_t left, size_t top, size_t width) {
    static struct {
        float x, y, z;
        unsigned char color[4];
    } corners[LONGEST_LINE * 64];
    float start = ((float)width - (float)stb_easy_font_width(line)) / 2;
    int count = stb_easy_font_print(start > 0 ? (float)(int)start : 0, 0, line, NULL, corners,
                                    sizeof corners);
    for (int i = 0; i < count * 4; i += 4)
        for (size_t y = corners[i].y; y < corners[i + 2].y && y < LINE_HEIGHT; y++)
            for (size_t x = corners[i].x; x < corners[i + 2].x && x < width; x++)
                memset(pixel(c, left + x, top + y), INK, 3);
}

static void print_label(const canvas *c, const char *label, size_t left, size_t top, size_t width) {
    while (*label) {
        char line[LONGEST_LINE] = "";
        size_t length = strcspn(label, "\n");
        for (size_t i = 0; i < length && i + 1 < sizeof line; i++)
            line[i] = label[i] >= ' ' && label[i] <= '~' ? label[i] : '?';
        print_line(c, line, left, top, width);
        label += length + (label[length] == '\n');
        top += LINE_HEIGHT;
    }
}

void vw_save_sheet(const vw_sheet *sheet, const char *path) {
    size_t lines = 0;
    for (uint32_t i = 0; i < sheet->count; i++)
        if (line_count(sheet->cells[i].label) > lines)
            lines = line_count(sheet->cells[i].label);
    size_t cell_height = sheet->height + (lines ? lines * LINE_HEIGHT + 2 * MARGIN : 0);
    size_t rows = (sheet->count + sheet->columns - 1) / sheet->columns;
    canvas c = {.width = (size_t)sheet->width * sheet->columns, .height = cell_height * rows};
    c.rgb = memset(vw_allocate(c.width * 3, c.height), PAPER, c.width * 3 * c.height);
    for (uint32_t i = 0; i < sheet->count; i++) {
        const vw_cell *cell = &sheet->cells[i];
        size_t left = (size_t)sheet->width * (i % sheet->columns);
        size_t bottom = cell_height * (i / sheet->columns) + sheet->height;
        for (size_t y = 0; y < sheet->height; y++)
            for (size_t x = 0; x < sheet->width; x++)
                memcpy(pixel(&c, left + x, bottom - 1 - y),
                       cell->texels + (y * sheet->width + x) * 4, 3);
        print_label(&c, cell->label, left, bottom + MARGIN, sheet->width);
    }
    if (!stbi_write_png(path, (int)c.width, (int)c.height, 3, c.rgb, 0))
        vw_fail("cannot write '%s': %s", path, strerror(errno));
}
