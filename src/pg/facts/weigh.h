/* Rewrites aggregates of rows as aggregates of weighted cells. */
#ifndef METACAN_FACTS_WEIGH_H
#define METACAN_FACTS_WEIGH_H

#include "nodes/primnodes.h"

#include "pg/facts/columns.h"

typedef struct FactWeigher
{
	Index relid; /* of the facts */
	TupleDesc table;
	List *windows; /* those that have been rewritten */
	bool failed;   /* set on meeting an aggregate that needs every row */
} FactWeigher;

extern Node *fact_weigh(Node *expression, FactWeigher *weigher);

#endif
