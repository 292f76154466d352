/* What the aggregates behind the summaries share. */
#ifndef METACAN_COUNTS_H
#define METACAN_COUNTS_H

#include "fmgr.h"
#include "utils/array.h"

#define CREDIT_ROUTES 4

/* A group that a work counts towards: an institution, a funder or a combination of routes. */
typedef struct Credit
{
	char kind;
	int length;
	const char *name; /* empty for "none" */
	int64 shares;
} Credit;

typedef struct Credits
{
	Credit *items;
	Size capacity;
	Size count;
	char routes[CREDIT_ROUTES];
} Credits;

/* counts.c */
extern ArrayType *metacan_zero_counts(int length);

/* credits.c */
extern void metacan_find_credits(Credits *credits, MemoryContext context,
								 const NullableDatum *arguments);

#endif
