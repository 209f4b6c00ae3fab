/* The LIBSVM text format: a label and then index:value pairs on each line. */
#ifndef GG_PROBLEMS_DATA_LIBSVM_H
#define GG_PROBLEMS_DATA_LIBSVM_H

#include "problems/data/examples.h"

/* Whether a line near the start of the text is a number and then an index:value pair. */
bool gg_libsvm_recognise(const char *text, size_t length);

/* Gives a dense row and a label per line. Indices count from 1, or from 0 in a file that uses 0. `path` names the text
 * in messages. */
bool gg_libsvm_parse(gg_arena *arena, const char *path, const char *text, size_t length, gg_examples *examples,
                     gg_error *error);

#endif
