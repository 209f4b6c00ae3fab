#ifndef GG_BASE_DECIMAL_H
#define GG_BASE_DECIMAL_H

enum { GG_DECIMAL_SIZE = 32, GG_EXACT_DIGITS = 17 };

/* Writes a finite value as printf's %g would, several times faster, and returns the end of the text, which has no NUL.
 * With GG_EXACT_DIGITS it reads back exactly, and has 15 digits or fewer where that is easily seen to be enough. */
char *gg_decimal_write(char *text, double value, int digits);

#endif
