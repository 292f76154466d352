/* What an audit may be expected to show, before anyone codes. */
#ifndef MC_AUDIT_PLAN_H
#define MC_AUDIT_PLAN_H

#include "core/statistics/audit.h"

/* A figure that cannot be given is NAN, and the note says why. */
typedef struct McForecast
{
	double value; /* at the assumed rates */
	double width; /* of its interval */
	McNote note;
} McForecast;

extern double mc_assumed_rate(const McDesign *design, int stratum);
extern McForecast mc_forecast(const McDesign *design, bool assessable, const McMeasure *measure);

#endif
