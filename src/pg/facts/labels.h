/* What the facts take from a prediction. */
#ifndef METACAN_FACTS_LABELS_H
#define METACAN_FACTS_LABELS_H

#include "pg/facts/columns.h"

/*
 * A code for each column that a prediction decides.  It is a quarter of the prediction's size, and
 * parallel workers can compute it before the join with the works, which spills to disk.
 */
typedef struct FactLabels
{
	uint8 heads[MC_HEADS * MC_DECIDERS];
	uint8 outcomes[MC_HEADS];
	uint8 is_uncovered;
	uint8 top_head;
	uint8 statuses[MC_CATEGORIES]; /* 0 where the work is no candidate */
} FactLabels;

extern const char *fact_label_text(int column, int code);

#endif
