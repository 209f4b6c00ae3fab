/* What all randomly drawn problems have in common. */
#ifndef GG_PROBLEMS_DRAWN_H
#define GG_PROBLEMS_DRAWN_H

/* A random problem starts at least this far above its optimum, so that agents have something to learn before they meet
 * the default target. A draw that is farther away is left as it is. */
#define GG_LEAST_START_GAP 1e-3

#endif
