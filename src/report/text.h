/* Numbers and users' names, for people to read. */
#ifndef GG_REPORT_TEXT_H
#define GG_REPORT_TEXT_H

#include "base/arena.h"
#include "base/units.h"

/* Three significant digits, whatever the locale. A time or a size carries the unit that suits it. */
gg_text gg_brief(double value, gg_key_type type);
#define GG_BRIEF(value) gg_brief(value, GG_KEY_REAL).text

/* The type of a swept number whose unit is "s", "B", "B/s" or "". */
gg_key_type gg_unit_type(const char *unit);

/* One line of valid UTF-8 without control characters. NULL stays NULL. */
const char *gg_printable(gg_arena *arena, const char *text);

/* At most `characters` long, with an ellipsis in place of its middle. */
const char *gg_shortened(gg_arena *arena, const char *text, int characters);

/* Like gg_shortened, but cut where the rest fits none of the `others`, which may include `text` itself. The result is
 * longer than `characters` only if no such cut exists. */
const char *gg_shortened_among(gg_arena *arena, const char *text, const char *const *others, int count, int characters);

/* "a", "a and b", "a, b and c"; beyond `most` names, "a, b and 5 more". `names` holds at least `most` of the `count`.
 */
const char *gg_listed(gg_arena *arena, const char *const *names, int count, int most, const char *conjunction);

/* "1 run" or "2 runs". */
const char *gg_counted(gg_arena *arena, int count, const char *noun);

/* A scenario key or a result field in words, such as "share of messages lost" for network.loss. */
const char *gg_in_words(gg_arena *arena, const char *key, bool capital);
const char *gg_capitalised(gg_arena *arena, const char *text);

/* A text's width in units of its font size. It errs on the wide side, since the reader's font is unknown. */
double gg_text_width_em(const char *text);

/* An empty string that the arena owns. */
GString *gg_arena_string(gg_arena *arena);

/* An empty array that the arena owns. It does not own what it points to. */
GPtrArray *gg_arena_list(gg_arena *arena);

#endif
