/* The publisher prints a score with seven digits or with all of them.  Both are the same score. */
#ifndef METACAN_PRECISION_H
#define METACAN_PRECISION_H

/* Whether the first is the second rounded to fewer digits, but to no fewer than seven. */
extern bool metacan_is_rounded_float(float coarse, float fine);
extern bool metacan_is_rounded_double(double coarse, double fine);

#endif
