/* Result folders written by hand, so that the report's tests know every answer. */
#ifndef GG_TESTS_MADE_UP_H
#define GG_TESTS_MADE_UP_H

#include "support/support.h"

/* Writes study.json into the scratch folder. `swept` and `cells` are JSON lists, with ' for ". */
void made_up_study(int repeats, const char *swept, const char *cells);

/* A study of variants and nothing else. */
void made_up_variants(int repeats, const char *const *names);

/* A run of 3 agents that aims at error 1e-6 and ends at `time_s`, after 10 rounds and 1 kB a second. Its error falls
 * geometrically from 1 to 1e-6. `changes` are members of a JSON object, with ' for ". */
void made_up_run(int run, const char *status, double time_s, const char *changes);
void made_up_file(int run, const char *name, const char *text);

/* The scratch folder's summary without its plot, or the message that refuses it. */
const char *summary_text(void);

/* Writes the scratch folder's report, and returns the notes or the message that refuses it. */
const char *report_notes(void);

const char *figure_path(const char *name);

#endif
