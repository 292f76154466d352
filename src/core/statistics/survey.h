/*
 * Estimates and 95% intervals from a stratified sample drawn without replacement.
 * docs/methods.md has the formulas.
 */
#ifndef MC_SURVEY_H
#define MC_SURVEY_H

/* Enough for eight in each of an audit's fifty groups, and few enough to keep on the stack. */
#define MC_MAX_STRATA 400

/* Sampled units of one stratum that have the same two values. */
typedef struct McObservation
{
	int stratum;
	double count;
	double numerator;
	double denominator;
} McObservation;

typedef struct McRatio
{
	double estimate; /* NAN if the denominator is 0 */
	double se;		 /* NAN too if a stratum has one observation and is larger */
} McRatio;

/* The yes/no answers from one stratum.  Unless the stratum is empty, there is at least one. */
typedef struct McSample
{
	double population;
	double answers;
	double yes;
} McSample;

typedef struct McInterval
{
	double low;
	double high;
} McInterval;

typedef struct McMoments
{
	double mean;
	double variance;
} McMoments;

/* How a stratum's count of yeses is taken to vary. */
typedef enum McSpread
{
	MC_POISSON,
	MC_BINOMIAL /* less, as the yeses near all its answers */
} McSpread;

/* How many units are yes in some strata, or what share of them. */
typedef struct McCount
{
	double estimate;
	McInterval interval;
} McCount;

/* One of several independent shares that are combined. */
typedef struct McTerm
{
	McCount share;
	double population;
	double weight;
} McTerm;

extern McRatio mc_stratified_ratio(const double *populations, int n_strata,
								   const McObservation *observations, int n_observations);
extern McInterval mc_fay_feuer(McMoments events, McMoments heaviest_event);
extern McCount mc_gamma_count(const McSample *strata, int n_strata, McSpread spread);
extern McCount mc_beta_count(const McSample *strata, int n_strata);
extern McInterval mc_share_interval(McCount part, McCount rest);
extern McInterval mc_ratio_interval(McTerm numerator, McTerm denominator);
extern McInterval mc_sum_interval(const McTerm *terms, int n_terms);

#endif
