/* A score's digits as the nearest float, which strtof() finds too but several times more slowly. */
#ifndef MC_SCORE_TEXT_H
#define MC_SCORE_TEXT_H

/* Returns the end of the number, or NULL if the caller must read it in the general way. */
extern const char *mc_scan_score(const char *at, const char *end, float *score);

/* For a number that is already a double.  The digits end in a NUL, and may be NULL. */
extern float mc_nearest_float(double number, const char *digits);

#endif
