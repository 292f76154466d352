/* Quantiles of the gamma and beta distributions, which neither C nor PostgreSQL provides. */
#ifndef MC_QUANTILE_H
#define MC_QUANTILE_H

/* In both, 0 < p < 1 and the shapes are positive.  The gamma distribution has scale 1. */
extern double mc_gamma_quantile(double p, double shape);
extern double mc_beta_quantile(double p, double a, double b);

#endif
