/* What the answer says about why runs took as long as they did. */
#ifndef GG_REPORT_CRITICAL_PATH_H
#define GG_REPORT_CRITICAL_PATH_H

#include "report/contender.h"

/* The bottleneck that more than half of the contender's runs name, with its median share: "link 3 - 4 (88%)". NULL if
 * there is none. */
const char *gg_bottleneck_text(const gg_archive *results, const gg_contender *contender);

/* The mean shares of its runs' critical paths: "links 91% and computing 9%". NULL if the runs recorded none. */
const char *gg_path_shares_text(const gg_archive *results, const gg_contender *contender);

#endif
