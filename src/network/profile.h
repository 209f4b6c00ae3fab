/* SimGrid's profiles, which change a host or a link over time. Each line is a time and a value. In a stochastic profile
 * either may be drawn from a law, and the times are the pauses between the lines. */
#ifndef GG_NETWORK_PROFILE_H
#define GG_NETWORK_PROFILE_H

typedef struct gg_profile {
    /* The lowest of its values. An exponential law has no lowest, and counts with its lowest thousandth. */
    double least;
    double span_s; /* the longest that one pass takes, with the pause before the next */
    double gone_s; /* from this time on the value is sure to be 0; infinite if there is no such time */

    const char *fault; /* why SimGrid would abort or hang on it, as the end of a sentence; NULL if it would not */
    int fault_line;    /* 0 where the fault is that of the whole profile */
} gg_profile;

/* `period_s` is the periodicity that a <trace> states outside the text, or 0. */
gg_profile gg_profile_read(const char *text, double period_s);

#endif
