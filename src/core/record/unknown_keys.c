#include "core/record/unknown_keys.h"

#include <stdio.h>
#include <string.h>

static void
note_key(McUnknownKeys *list, McExcerpt key)
{
	size_t used;

	for (int i = 0; i < list->count; i++)
		if (strcmp(list->named[i].text, key.text) == 0)
			return;

	used = strlen(list->text);
	(void) snprintf(list->text + used, sizeof(list->text) - used, "%s%s",
					list->count > 0 ? "; " : "",
					list->count < MC_KEYS_NAMED ? key.text : MC_OTHER_KEYS);
	if (list->count < MC_KEYS_NAMED)
		list->named[list->count] = key;
	list->count++;
}

/* Add those of a record's keys that are new.  Each ends in a NUL, as the work reader leaves it. */
void
mc_note_unknown_keys(McUnknownKeys *list, const char *keys, size_t length)
{
	for (size_t at = 0; at < length && list->count <= MC_KEYS_NAMED; at += strlen(keys + at) + 1)
		note_key(list, mc_excerpt(keys + at, strlen(keys + at)));
}
