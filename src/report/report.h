/* Answers, figures and report.html. All of it is made from stored results alone, and nothing here prints. */
#ifndef GG_REPORT_REPORT_H
#define GG_REPORT_REPORT_H

#include "store/store.h"

/* The answer for a terminal; release it with g_free. It ends with a convergence plot of at most `width` columns,
 * unless `width` is 0. NULL when a run is damaged. */
char *gg_report_summary(const gg_store *store, int width, gg_error *error);

/* Writes dir/figures/ and dir/report.html, with up to `jobs` gnuplot processes at a time. Lines for the user are
 * appended to `notes`. It succeeds without gnuplot, and then says what to install. */
bool gg_report_write(const gg_store *store, const char *dir, int jobs, GString *notes, gg_error *error);

#endif
