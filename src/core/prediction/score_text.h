/* A score's digits as the nearest float, which strtof() finds too but several times more slowly. */
#ifndef MC_SCORE_TEXT_H
#define MC_SCORE_TEXT_H

/* Returns the end of the number, or NULL if the caller must read it in the general way. */
extern const char *mc_scan_score(const char *at, const char *end, float *score);

#endif
