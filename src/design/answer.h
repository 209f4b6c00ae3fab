/* What a design has found, as facts. docs/design.md lists them. */
#ifndef GG_DESIGN_ANSWER_H
#define GG_DESIGN_ANSWER_H

#include "design/search.h"

/* The design, unless a family was at least as soon on the confirming seeds. */
const gg_candidate *gg_finding_best(const gg_finding *finding);

json_t *gg_finding_facts(const gg_finding *finding, int runs);

#endif
