/* Result folders that are made up, so that the report's tests know every answer. */
#ifndef GG_TESTS_MADE_UP_H
#define GG_TESTS_MADE_UP_H

#include "support/support.h"

/* Writes study.json into the scratch folder. `swept` and `cells` are JSON lists, with ' for ". */
void made_up_study(int repeats, const char *swept, const char *cells);

/* A study of variants and nothing else. */
void made_up_variants(int repeats, const char *const *names);

/* A study of two swept keys, the second of which changes fastest. A key whose values are numbers, or times in "ms",
 * sweeps a number. */
void made_up_grid(int repeats, const char *first_key, const char *const *first, const char *second_key,
                  const char *const *second);

/* A run of 3 agents that aims at error 1e-6 and ends at `time_s`, after 10 rounds and 1 kB a second. Its error falls
 * geometrically from 1 to 1e-6. `changes` are members of a JSON object, with ' for ". */
void made_up_run(int run, const char *status, double time_s, const char *changes);
void made_up_file(int run, const char *name, const char *text);

/* The scratch folder's summary without its plot, or the message that refuses it. */
const char *summary_text(void);

/* Writes the scratch folder's report, and returns the notes or the message that refuses it. */
const char *report_notes(void);

/* Abandons the test unless there are no notes. */
void draw_report(void);

const char *notes_without_gnuplot(void);

/* Runs tests/cases/NAME.yaml into the scratch folder, and returns its answer. */
const char *run_case(const char *name, bool with_report);

const char *figure_path(const char *name);

#endif
