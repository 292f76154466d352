/* The unknown keys of many records, as one list for people to read. */
#ifndef MC_UNKNOWN_KEYS_H
#define MC_UNKNOWN_KEYS_H

#include "core/util/error.h"

/* A record may have any number of keys, so the list names only the first ones. */
#define MC_KEYS_NAMED 50
#define MC_OTHER_KEYS "and others"

/* It starts as zeros, and there is nothing to free. */
typedef struct McUnknownKeys
{
	int count; /* one too many, if there were more */
	McExcerpt named[MC_KEYS_NAMED];
	char text[MC_KEYS_NAMED * (sizeof(McExcerpt) + sizeof("; ")) + sizeof(MC_OTHER_KEYS)];
} McUnknownKeys;

extern void mc_note_unknown_keys(McUnknownKeys *list, const char *keys, size_t length);

#endif
