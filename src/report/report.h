/* Answers, figures and report.html. All of it is made from a result folder alone, and nothing here prints. */
#ifndef GG_REPORT_REPORT_H
#define GG_REPORT_REPORT_H

#include <glib.h>

#include "gossipgrid/types.h"

/* The answer for a terminal; release it with g_free. It ends with a convergence plot of at most `width` columns,
 * unless `width` is 0. NULL when the folder is damaged or of a newer format. */
char *gg_report_summary(const char *dir, int width, gg_error *error);

/* Writes dir/figures/ and dir/report.html, with up to `jobs` gnuplot processes at a time. Lines for the user are
 * appended to `notes`. It succeeds without gnuplot, and then says what to install. */
bool gg_report_write(const char *dir, int jobs, GString *notes, gg_error *error);

#endif
