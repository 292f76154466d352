/* The unknown keys of many records, as one list for people to read. */
#ifndef MC_UNKNOWN_KEYS_H
#define MC_UNKNOWN_KEYS_H

#include "core/util/error.h"

/* A record may have any number of keys, so the list names only the first ones. */
#define MC_KEYS_NAMED 50
#define MC_OTHER_KEYS "and others"

/* The warning about a blob's unknown keys, which goes on with their list. */
#define MC_PREDICTION_KEYS "predictions have keys that this metacan does not know: "
#define MC_PREDICTION_KEYS_HINT                                                                    \
	"They are kept, and metacan.work_json() gives them back, but no view uses them."

/* It starts as zeros, and there is nothing to free. */
typedef struct McUnknownKeys
{
	int count; /* one too many, if there were more */
	McExcerpt named[MC_KEYS_NAMED];
	char text[MC_KEYS_NAMED * (sizeof(McExcerpt) + sizeof("; ")) + sizeof(MC_OTHER_KEYS)];
} McUnknownKeys;

extern void mc_note_unknown_keys(McUnknownKeys *list, const char *keys, size_t length);

#endif
