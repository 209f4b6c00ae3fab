/* report.html. */
#ifndef GG_REPORT_PAGE_H
#define GG_REPORT_PAGE_H

#include "report/figure.h"

/* Owned by the gallery's arena. */
GString *gg_page_of(const gg_gallery *gallery);

#endif
