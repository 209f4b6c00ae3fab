/* Users' tables: matrices, edge lists, data sets and weather, as CSV, TSV or columns of spaces. */
#ifndef GG_BASE_TABLE_H
#define GG_BASE_TABLE_H

#include "base/arena.h"
#include "gossipgrid/settings.h"

/* Reads a rectangular table of finite numbers, with or without a header. */
bool gg_table_read_matrix(gg_arena *arena, const char *path, gg_matrix *matrix, gg_error *error);

#endif
