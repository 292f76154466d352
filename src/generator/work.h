/* Everything about a synthetic work that is the same in every release. */
#ifndef GENERATOR_WORK_H
#define GENERATOR_WORK_H

#include "generator/decimal.h"
#include "generator/random.h"
#include "generator/releases.h"

/* Ids are a permutation of this many indexes. */
#define MAX_WORKS (UINT64_C(1) << 33)

#define UNCOVERED_SHARE (40690 / FRAME_WORKS)

/* A list has at most MAX_ITEMS names, and a name with its separator fits in NAME_ROOM. */
#define MAX_ITEMS 20
#define NAME_ROOM 128
#define TEXT_ROOM (MAX_ITEMS * NAME_ROOM)

enum
{
	ROUTE_CA_AFF,
	ROUTE_CA_FUND,
	ROUTE_CA_VENUE,
	ROUTE_ABOUT_CA,
	ROUTES
};

typedef struct Work
{
	uint64_t seed;
	uint64_t index;

	/* Missing text is empty. */
	char id[NAME_ROOM];
	char doi[NAME_ROOM];
	char title[TEXT_ROOM];
	char venue[NAME_ROOM];
	char topic[NAME_ROOM];
	char institutions[TEXT_ROOM];
	char funders[TEXT_ROOM];
	char keywords[TEXT_ROOM];
	const char *lang;
	const char *type;
	const char *field;
	int year; /* 0 if missing */
	int cited_by;
	bool has_abstract;
	bool routes[ROUTES];

	bool uncovered; /* outside the quota's frame */
	bool is_stub;	/* uncovered, and with next to no title */

	bool has_prediction;
	bool has_baseline;
	Decimal score_opus;
	Decimal score_gpt;
	Decimal score_spread;
} Work;

extern void work_draw(Work *work, uint64_t seed, uint64_t index, bool gaps);

#endif
