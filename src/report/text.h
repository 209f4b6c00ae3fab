/* Numbers and users' names, for people to read. */
#ifndef GG_REPORT_TEXT_H
#define GG_REPORT_TEXT_H

#include "base/arena.h"
#include "base/units.h"

/* Three significant digits, whatever the locale. A time or a size carries the unit that suits it. */
gg_text gg_brief(double value, gg_key_type type);
#define GG_BRIEF(value) gg_brief(value, GG_KEY_REAL).text

/* One line of valid UTF-8 without control characters. NULL stays NULL. */
const char *gg_printable(gg_arena *arena, const char *text);

/* At most `characters` long, with an ellipsis in place of its middle. */
const char *gg_shortened(gg_arena *arena, const char *text, int characters);

/* An empty string that the arena owns. */
GString *gg_arena_string(gg_arena *arena);

/* An empty array that the arena owns. It does not own what it points to. */
GPtrArray *gg_arena_list(gg_arena *arena);

#endif
