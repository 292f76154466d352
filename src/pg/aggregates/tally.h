/* The state of the agreement aggregates: a sparse table of counts over the labels seen. */
#ifndef METACAN_TALLY_H
#define METACAN_TALLY_H

#include "fmgr.h"

#include "core/statistics/agreement.h"

/* Twice MetaCan's 4,500 topics.  Beyond it, the argument is surely an id or free text. */
#define TALLY_MAX_LABELS 10000

/* Up to here a double holds every whole number. */
#define TALLY_MAX_COUNT (INT64CONST(1) << 53)

typedef enum TallyKind
{
	TALLY_TEXT_PAIRS,
	TALLY_BOOLEAN_PAIRS, /* label 0 is false and label 1 true, seen or not */
	TALLY_RATINGS		 /* a cell's column is a number of ratings, not a label */
} TallyKind;

typedef struct Tally
{
	TallyKind kind;
	int32 classes; /* as declared, or 0 */
	int64 total;
	struct labels_hash *labels;
	struct cells_hash *cells;
} Tally;

extern Tally *tally_for_transition(FunctionCallInfo fcinfo, TallyKind kind);
extern int32 tally_label(Tally *tally, const char *bytes, int length);
extern void tally_add(Tally *tally, McCell cell);
extern void tally_declare_classes(Tally *tally, int32 classes);
extern McTable tally_table(const Tally *tally);

#endif
