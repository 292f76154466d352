/*
 * What an envelope is, for both the loader and ingest().
 *
 * The input is a record, an envelope, or an array of either.  An object is an envelope if its
 * "results" is an array and it has no "id", in whatever order its keys come.  The elements of
 * "results" are always records, so envelopes do not nest.
 */
#ifndef MC_ENVELOPE_H
#define MC_ENVELOPE_H

#include "core/util/spelling.h"

#define MC_RESULTS_KEY "results"
#define MC_META_KEY "meta"

/* What an object's keys have shown so far.  It starts as zeros. */
typedef struct McEnvelopeSigns
{
	bool has_results;
	bool has_id;
} McEnvelopeSigns;

/* Take one of an object's own keys. */
static inline void
mc_envelope_note_key(McEnvelopeSigns *signs, const char *key, size_t length, bool holds_array)
{
	if (holds_array && mc_word_equals(key, length, MC_RESULTS_KEY))
		signs->has_results = true;
	else if (mc_word_equals(key, length, "id"))
		signs->has_id = true;
}

static inline bool
mc_is_envelope(McEnvelopeSigns signs)
{
	return signs.has_results && !signs.has_id;
}

#endif
