/* Loading, checking and running scenarios, and reading their results.
 *
 * Nothing here prints, exits or forks the caller: the work is done by a helper process. Any thread may call any
 * function, as long as no other thread changes or frees its arguments. A function that fails returns false or NULL and
 * fills in `error`, which may be NULL. */
#ifndef GOSSIPGRID_GOSSIPGRID_H
#define GOSSIPGRID_GOSSIPGRID_H

#include "gossipgrid/types.h"

GG_BEGIN_C

GG_API const char *gg_version(void);

/* Releases a text or an array that the library returned as non-const. */
GG_API void gg_free(void *memory);

/* ---- Scenarios ---- */

typedef struct gg_scenario gg_scenario;

/* These check only that the text is YAML. Its keys are checked by gg_check and gg_run. */
GG_API gg_scenario *gg_scenario_load(const char *path, gg_error *error);
/* "" is the default scenario. Paths in the text start from `folder`, or from the current folder if that is NULL. */
GG_API gg_scenario *gg_scenario_parse(const char *yaml, const char *folder, gg_error *error);
GG_API void gg_scenario_free(gg_scenario *scenario);

/* The file's name without its extension. */
GG_API const char *gg_scenario_name(const gg_scenario *scenario);

/* Sets a dotted key ("network.latency") to a YAML value ("50ms"), whose paths start from the current folder. */
GG_API bool gg_scenario_set(gg_scenario *scenario, const char *key, const char *value, gg_error *error);

/* Makes a plug-in's algorithms and problems available. The file is loaded when the scenario is used. One that
 * ends in .py is run by the Python that GOSSIPGRID_PYTHON names, or else by python3. */
GG_API bool gg_scenario_add_plugin(gg_scenario *scenario, const char *path, gg_error *error);

/* Takes SimGrid's "--cfg=NAME:VALUE" or "--log=...". A setting that changes results becomes network.simgrid.NAME. */
GG_API bool gg_scenario_add_simgrid_option(gg_scenario *scenario, const char *option, gg_error *error);

/* ---- Facts: named values, as in result.json ---- */

typedef struct gg_facts gg_facts;

/* NaN when the fact is absent or no finite number. True and false are 1 and 0. */
GG_API double gg_facts_number(const gg_facts *facts, const char *name);
/* NULL when the fact is absent or no text. It lives as long as `facts`. */
GG_API const char *gg_facts_text(const gg_facts *facts, const char *name);
/* Copies at most `capacity` numbers of a list, and returns the list's length. */
GG_API size_t gg_facts_vector(const gg_facts *facts, const char *name, double *values, size_t capacity);
GG_API char *gg_facts_json(const gg_facts *facts);
GG_API void gg_facts_free(gg_facts *facts);

/* ---- Observing ---- */

typedef enum gg_stage { GG_STAGE_CHECKING, GG_STAGE_RUNNING, GG_STAGE_REPORTING } gg_stage;

typedef struct gg_progress {
    gg_stage stage;
    int total;       /* runs that this stage has to do; those found in the folder are not counted */
    int done;        /* of these */
    double fraction; /* of the stage, with an estimate for the runs under way */
} gg_progress;

/* Every callback is optional, and runs in the calling thread. One that returns false cancels the study. */
typedef struct gg_observer {
    void *context;
    /* Each row of each trace. A run's rows come in order; runs interleave. */
    bool (*on_sample)(void *context, int run, const gg_sample *sample);
    /* A run has ended, or was found in the folder. `advice` is "" unless it diverged, stalled or failed. */
    bool (*on_run)(void *context, int run, const char *status, const char *advice);
    /* At each change of stage, and about ten times a second while runs are checked or under way. */
    bool (*on_progress)(void *context, const gg_progress *progress);
    /* Something that the user should know. */
    void (*on_note)(void *context, const char *note);
    /* What SimGrid or a plug-in printed during a run. */
    void (*on_log)(void *context, int run, const char *text);
} gg_observer;

/* ---- Checking and running ---- */

/* Zero is the default of every field, and NULL may stand for the whole. */
typedef struct gg_options {
    const char *folder; /* for the results; with NULL they are kept in memory */
    int jobs;           /* runs at a time; 0 is one per core */
    int shard, shards;  /* only the runs whose number equals `shard` modulo `shards` */
    bool single;        /* only the run numbered `run`, even if the folder has it */
    int run;
    bool no_report; /* leave out figures/ and report.html */
    bool replace; /* delete our unchanged files of another study in the folder, instead of keeping them in previous/ */
    gg_observer observer;
    bool pack; /* keep the runs in one file: every result, but most traces thinned and few other tables */
    const char
        *rank_by; /* for gg_report and gg_compare: a numeric field of the results, in place of the usual measure */
} gg_options;

typedef struct gg_results gg_results;

/* Validates every run. The facts are those of `gossipgrid check --json`, for the first run or the `single` one. */
GG_API gg_facts *gg_check(const gg_scenario *scenario, const gg_options *options, gg_error *error);

/* Validates every run, then does those that the folder lacks. A run that crashes has the status "failed" and is no
 * error. A cancelled study returns the runs that had ended, or an error if it was still being checked. */
GG_API gg_results *gg_run(const gg_scenario *scenario, const gg_options *options, gg_error *error);

/* Writes platform.xml, deployment.xml and topology.graphml of the first or the `single` run into options->folder.
 * Different files of these names are replaced only with `replace`, and those of the user's then move to previous/. */
GG_API bool gg_export(const gg_scenario *scenario, const gg_options *options, gg_error *error);

/* Zero is the default of each field, and NULL may stand for the whole. */
typedef struct gg_design_options {
    int budget;     /* runs for the search, besides those of the families and of the confirmation */
    int max_degree; /* the most neighbours that an agent may have */
} gg_design_options;

/* Searches for the overlay on which the scenario reaches its target soonest, and writes best.yaml, overlay.graphml and
 * design.json into options->folder. The facts are those of design.json. */
GG_API gg_facts *gg_design(const gg_scenario *scenario, const gg_options *options, const gg_design_options *design,
                           gg_error *error);

/* Draws figures/ and report.html from the results in options->folder. */
GG_API bool gg_report(const gg_options *options, gg_error *error);

/* Copies the runs of the NULL-terminated `folders` into options->folder. They are shards of one study, or studies that
 * differ in their seeds, swept values or variants. */
GG_API gg_results *gg_merge(const char *const *folders, const gg_options *options, gg_error *error);
/* The same, with the plug-ins of a scenario. They are needed only where the studies differ in their cells. */
GG_API gg_results *gg_merge_with(const gg_scenario *plugins, const char *const *folders, const gg_options *options,
                                 gg_error *error);

/* Sets the NULL-terminated `folders` side by side, as one study whose variants are the folders. With options->folder,
 * it writes that study's summary.csv, figures/ and report.html there. */
GG_API gg_results *gg_compare(const char *const *folders, const gg_options *options, gg_error *error);

/* Finds the value of a numeric `key` between `from` and `to` (such as "1ms" and "1s") at which the scenario's winner
 * changes, or at which its only cell stops reaching the target. The facts "value", "low" and "high" are the estimate
 * and its 95% interval, in s, B/s, B or no unit, and NaN if there is none; "text" says it in words. With
 * options->folder, the runs stay there as a sweep. on_sample and on_run are not called. */
GG_API gg_facts *gg_crossover(const gg_scenario *scenario, const char *key, const char *from, const char *to,
                              const gg_options *options, gg_error *error);

/* Every section's kinds and keys, under "entries", with those of the scenario's plug-ins. */
GG_API gg_facts *gg_catalog(const gg_scenario *scenario, gg_error *error);

/* Does all later work in the calling process, which then forks and loads plug-ins. That saves the helper's start. It
 * suits only a program that has one thread, no SimGrid engine, and OpenBLAS set to one thread. */
GG_API void gg_allow_fork(void);

/* Keeps one idle helper between calls, which saves its start in a loop of short calls. It is a child process until the
 * caller exits. Calls with plug-ins still start their own. */
GG_API void gg_keep_helper(void);

/* ---- Results ---- */

GG_API gg_results *gg_results_open(const char *folder, gg_error *error);
GG_API void gg_results_free(gg_results *results);

/* The runs of the whole study. After a shard or a cancellation some are missing. */
GG_API int gg_results_count(const gg_results *results);
GG_API bool gg_results_have_run(const gg_results *results, int run);
/* The value that a run gave to a swept or tuned key, or its "variant"; otherwise NULL. */
GG_API const char *gg_results_setting(const gg_results *results, int run, const char *key);
/* The run's result.json. */
GG_API gg_facts *gg_results_of_run(const gg_results *results, int run, gg_error *error);
/* The text of one of the run's files, such as "policies.csv". */
GG_API char *gg_results_file(const gg_results *results, int run, const char *name, gg_error *error);
/* One column of such a file, such as "error" of "trace.csv". Fields that are no numbers give NaN. */
GG_API double *gg_results_column(const gg_results *results, int run, const char *name, const char *column,
                                 size_t *count, gg_error *error);
/* The text of summary.csv, made from the runs that are there. */
GG_API char *gg_results_table(const gg_results *results, gg_error *error);
/* The ranking as text, with a plot of `width` characters unless that is 0. */
GG_API char *gg_results_summary(const gg_results *results, int width, gg_error *error);

GG_END_C

#endif
