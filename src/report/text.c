#include "report/text.h"

#include <math.h>

gg_text gg_brief(double value, gg_key_type type) {
    gg_text out;
    bool plain = type == GG_KEY_REAL;
    g_ascii_formatd(out.text, sizeof out.text, plain && fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f" : "%.3g",
                    value);
    return plain ? out : gg_quantity_text(g_ascii_strtod(out.text, NULL), type);
}

const char *gg_printable(gg_arena *arena, const char *text) {
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool outside_xml = character == 0xFFFE || character == 0xFFFF;
        g_string_append_unichar(line, g_unichar_iscntrl(character) || outside_xml ? ' ' : character);
    }
    return gg_arena_printf(arena, "%s", line->str);
}

const char *gg_shortened(gg_arena *arena, const char *text, int characters) {
    glong length = g_utf8_strlen(text, -1), head = characters / 2, tail = characters - head - 1;
    if (length <= characters)
        return text;
    return gg_arena_printf(arena, "%.*s…%s", (int)(g_utf8_offset_to_pointer(text, head) - text), text,
                           g_utf8_offset_to_pointer(text, length - tail));
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GString *gg_arena_string(gg_arena *arena) {
    return gg_arena_keep(arena, g_string_new(NULL), free_string);
}

GPtrArray *gg_arena_list(gg_arena *arena) {
    return gg_arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}
