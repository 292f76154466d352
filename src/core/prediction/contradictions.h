/* The predictions of one load that contradict their release, counted and named for a warning. */
#ifndef MC_CONTRADICTIONS_H
#define MC_CONTRADICTIONS_H

#include "core/prediction/blob.h"

#define MC_CONTRADICTIONS_NAMED 20
#define MC_CONTRADICTIONS_HINT                                                                     \
	"Such a prediction is stored only where it replaces no sound one.  metacan.verify() shows what is wrong with it."

/* It starts as zeros, and there is nothing to free. */
typedef struct McContradictions
{
	long count;
	char names[MC_CONTRADICTIONS_NAMED * 64];
	char message[MC_CONTRADICTIONS_NAMED * 64 + 128];
} McContradictions;

extern void mc_note_contradiction(McContradictions *list, const char *work_id, const McKey *key);
extern const char *mc_describe_contradictions(McContradictions *list);

#endif
