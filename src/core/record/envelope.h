/*
 * What an envelope is, for both the loader and ingest().
 *
 * The input is a record, an envelope, or an array of either.  An object is an envelope if its
 * "results" is an array and it has no "id", in whatever order its keys come.  The elements of
 * "results" are always records, so envelopes do not nest.
 */
#ifndef MC_ENVELOPE_H
#define MC_ENVELOPE_H

#include "core/record/names.h"
#include "core/util/spelling.h"

#define MC_RESULTS_KEY "results"
#define MC_META_KEY "meta"

/* A page of OpenAlex's has this too, and it is empty when there are results. */
#define MC_GROUPS_KEY "group_by"

/* What an object's keys have shown so far.  It starts as zeros. */
typedef struct McEnvelopeSigns
{
	bool has_results;
	bool has_id;
	bool has_more; /* than the results and a meta, which is all that is read */
} McEnvelopeSigns;

/* Take one of an object's own keys. */
static inline void
mc_envelope_note_key(McEnvelopeSigns *signs, const char *key, size_t length, McValueKind kind)
{
	if (kind == MC_ARRAY && mc_word_equals(key, length, MC_RESULTS_KEY))
		signs->has_results = true;
	else if (mc_meaning_of(MC_GROUP_RECORD, key, length).role == MC_ROLE_ID)
		signs->has_id = true;
	else if (kind != MC_NULL && !mc_word_equals(key, length, MC_GROUPS_KEY) &&
			 !(kind == MC_OBJECT && mc_word_equals(key, length, MC_META_KEY)))
		signs->has_more = true;
}

static inline bool
mc_is_envelope(McEnvelopeSigns signs)
{
	return signs.has_results && !signs.has_id;
}

#endif
