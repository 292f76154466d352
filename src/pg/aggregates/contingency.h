/* The state of the agreement aggregates: a sparse contingency table over the labels seen. */
#ifndef METACAN_CONTINGENCY_H
#define METACAN_CONTINGENCY_H

#include "fmgr.h"

#include "core/statistics/agreement.h"

/* Twice MetaCan's 4,500 topics.  Beyond it, the argument is surely an id or free text. */
#define CONTINGENCY_MAX_LABELS 10000

/* Up to here a double holds every whole number. */
#define CONTINGENCY_MAX_COUNT (INT64CONST(1) << 53)

typedef enum ContingencyKind
{
	CONTINGENCY_TEXT_PAIRS,
	CONTINGENCY_BOOLEAN_PAIRS, /* label 0 is false and label 1 true, seen or not */
	CONTINGENCY_RATINGS		   /* a cell's column is a number of ratings, not a label */
} ContingencyKind;

typedef struct Contingency
{
	ContingencyKind kind;
	int32 classes; /* as declared, or 0 */
	int64 total;
	struct labels_hash *labels;
	struct cells_hash *cells;
} Contingency;

extern Contingency *contingency_for_transition(FunctionCallInfo fcinfo, ContingencyKind kind);
extern int32 contingency_label(Contingency *contingency, const char *bytes, int length);
extern void contingency_add(Contingency *contingency, McCell cell);
extern void contingency_declare_classes(Contingency *contingency, int32 classes);
extern McTable contingency_table(const Contingency *contingency);

#endif
