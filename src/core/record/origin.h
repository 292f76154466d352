/* What kind of file a record came from, as far as its keys show.  That decides how some are read.
 */
#ifndef MC_ORIGIN_H
#define MC_ORIGIN_H

#include "core/record/names.h"

/* It starts as zeros. */
typedef struct McOrigin
{
	bool has_prediction;	/* or the key for one, as everything that metacan exports has */
	bool has_frame_key;		/* one that the publisher has, and OpenAlex has not */
	bool has_openalex_key;	/* the other way round */
	bool has_openalex_text; /* its abstract or its authors */
	bool has_address_as_id;
	bool has_screen_count;
	int retraction_details;
	bool has_retraction_flag;
	bool has_retired_column;
} McOrigin;

extern void mc_note_origin(McOrigin *origin, const McNode *member, McMeaning meaning);

extern bool mc_is_from_openalex(const McOrigin *origin);

/* Whether names such as "weight" or "reason" in the record itself are members of this group. */
extern bool mc_has_loose_group(const McOrigin *origin, McGroupId group);

/* False, with the error set, for a row of the retired first release. */
extern bool mc_check_origin(const McOrigin *origin, McError *error);

#endif
