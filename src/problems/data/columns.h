/* Deciding what each column of a data table is: a number, a category, the label, or nothing. */
#ifndef GG_PROBLEMS_DATA_COLUMNS_H
#define GG_PROBLEMS_DATA_COLUMNS_H

#include "problems/data/examples.h"

/* Gives each column its role and name, from the settings and the cells. Returns NULL on bad input. */
gg_data_column *gg_data_columns_assign(gg_setup *setup, const gg_data_file *file, const gg_table *table);

/* Gives each column of a test file the description of its partner in the training file. Returns NULL on bad input. */
gg_data_column *gg_data_columns_match(gg_setup *setup, const gg_table *table, const gg_examples *like);

#endif
