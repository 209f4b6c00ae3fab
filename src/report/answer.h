/* What a study found, in words and as a table. The terminal and the page both show this. */
#ifndef GG_REPORT_ANSWER_H
#define GG_REPORT_ANSWER_H

#include "report/ranking.h"

typedef struct gg_answer_field {
    const char *text;
    const char *spread; /* "[low, high]", or NULL */
    int rank;           /* 0 for none */
    bool rank_open;     /* a cut-off leaves the rank open */
    double order;       /* what its column sorts by; NaN to sort by the text */
} gg_answer_field;

typedef struct gg_answer {
    const char *headline;
    bool single_run; /* the table then has a name and a value in each row, and no header */
    int rows, columns;
    int sorted_column;       /* the one that orders the rows */
    gg_answer_field *fields; /* row by row */
    GPtrArray *verdicts;     /* sentences on who leads */
    GPtrArray *remarks;      /* what a reader must know before quoting the numbers */
} gg_answer;

/* The table holds the best `most_cells`. */
gg_answer gg_answer_of(const gg_ranking *ranking, int most_cells);

#endif
