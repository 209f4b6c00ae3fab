/* Input files that a study reads once, and that all of its runs share.
 *
 * The study's process keeps what each reader made of each file, and the processes that it forks inherit that memory.
 * Outside a study nothing is kept, and every call reads its file. */
#ifndef GG_BASE_INPUTS_H
#define GG_BASE_INPUTS_H

#include "base/setup.h"

/* Turns the file at `path` into a value, or returns NULL after refusing it. The value must live in the memory of
 * `setup`, and must not point into the scenario or into `context`. A reader may give notes and declare keys unused. */
typedef const void *(*gg_input_reader)(gg_setup *setup, const char *path, const void *context);

/* Returns what `reader` makes of the file, or NULL on bad input. The value outlives the run, and must not be changed.
 * `keys` lists, with a NULL at its end, every key of the section on which the value depends; it may itself be NULL. The
 * reader's notes and unused keys apply to every run that asks. */
const void *gg_input_read(gg_setup *setup, const char *path, const char *const *keys, gg_input_reader reader,
                          const void *context);

/* The same for a reader whose options are not keys of the section: equal `options` must give equal values. */
const void *gg_input_read_as(gg_setup *setup, const char *path, const char *options, gg_input_reader reader,
                             const void *context);

/* Keeps inputs from now until `arena` is released. This is not thread-safe, and calls must not overlap. */
void gg_inputs_keep(gg_arena *arena);

/* Whether a kept input depends on the dotted `path`, which names a key or a section. */
bool gg_inputs_depend_on(const char *path);

/* Whether so much is kept that further files are read by each run for itself. */
bool gg_inputs_are_full(void);

#endif
