/*
 * A set of work ids that has a bit for each hash, and so a fixed size.  That is 16 MB, of which the
 * whole frame would set one bit in 32.
 */
#ifndef LOADER_ID_SET_H
#define LOADER_ID_SET_H

#include <stdlib.h>

#include "client/common/report.h"

#define ID_SET_HASH_BITS 27

typedef struct IdSet
{
	uint8_t bits[(size_t) 1 << ID_SET_HASH_BITS >> 3];
} IdSet;

static inline IdSet *
id_set_new(void)
{
	return must_have(calloc(1, sizeof(IdSet)));
}

/* Whether an id may be in a set, to which it can then be added.  Another may have its hash. */
static inline bool
id_set_may_have(IdSet *ids, const char *id, bool add)
{
	const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
	uint64_t slot = strtoull(id + 1, NULL, 10) * golden_ratio >> (64 - ID_SET_HASH_BITS);
	bool is_set = ids->bits[slot / 8] >> slot % 8 & 1;

	if (add)
		ids->bits[slot / 8] |= 1 << slot % 8;
	return is_set;
}

#endif
