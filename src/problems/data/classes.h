/* Turning the labels of a data file into two classes. */
#ifndef GG_PROBLEMS_DATA_CLASSES_H
#define GG_PROBLEMS_DATA_CLASSES_H

#include "problems/data/examples.h"

/* Replaces each label by 1 if it is the class `chosen`, and otherwise by -1. If `chosen` is NULL there must be two
 * classes, of which the larger number or the later word is positive. */
bool gg_examples_sign_labels(gg_setup *setup, const char *chosen, gg_examples *data);

#endif
