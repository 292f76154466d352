#include "core/prediction/contradictions.h"

#include <stdio.h>
#include <string.h>

/* Count a work's prediction, unless the key in which it is wrong is NULL. */
void
mc_note_contradiction(McContradictions *list, const char *work_id, const McKey *key)
{
	size_t used;

	if (key == NULL || list->count++ >= MC_CONTRADICTIONS_NAMED)
		return;
	used = strlen(list->names);
	(void) snprintf(list->names + used, sizeof(list->names) - used, "%s%s (%s)",
					used > 0 ? ", " : "", work_id, key->name);
}

/* The text of the warning, which lasts as long as the list. */
const char *
mc_describe_contradictions(McContradictions *list)
{
	(void) snprintf(
		list->message, sizeof(list->message), "%ld %s release's rules: %s%s", list->count,
		list->count == 1 ? "prediction contradicts its" : "predictions contradict their",
		list->names, list->count > MC_CONTRADICTIONS_NAMED ? " and others" : "");
	return list->message;
}
