/* Labelled rows as a file holds them or as they are drawn, before they are dealt out. */
#ifndef GG_PROBLEMS_CLASSIFY_SOURCE_H
#define GG_PROBLEMS_CLASSIFY_SOURCE_H

#include "problems/classify/array_file.h"
#include "problems/classify/settings.h"

typedef struct gg_labelled {
    gg_array features;   /* it has no rows where there is no test file */
    const int *class_of; /* per row */
} gg_labelled;

typedef struct gg_source {
    gg_labelled train, test;
    double scale; /* what problem.scale: auto stands for */
    int classes;
    const char *const *class_names;   /* numbers in ascending order, and then words in alphabetical order */
    const char *const *feature_names; /* may be NULL */
    int clients;                      /* 0 without problem.client */
    const char *const *client_names;  /* in the same order as classes */
    const int *client_of;             /* per training row */
} gg_source;

/* Reads the files that the settings name. The runs of a study share the result. NULL after refusing them. */
const gg_source *gg_source_read(gg_setup *setup, const gg_classify_settings *settings);

/* Draws Gaussian clusters. NULL after refusing the settings. */
const gg_source *gg_source_draw(gg_setup *setup, const gg_classify_settings *settings);

#endif
