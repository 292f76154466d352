#include "core/record/origin.h"

/* OpenAlex has these under the same names as the publisher. */
#define SHARED_LEAVES                                                                              \
	(MC_LEAF_BIT(MC_LEAF_DOI) | MC_LEAF_BIT(MC_LEAF_TITLE) | MC_LEAF_BIT(MC_LEAF_TYPE) |           \
	 MC_LEAF_BIT(MC_LEAF_IS_RETRACTED) | MC_LEAF_BIT(MC_LEAF_KEYWORDS) |                           \
	 MC_LEAF_BIT(MC_LEAF_FUNDERS) | MC_LEAF_BIT(MC_LEAF_AUTHORS))

static void
note_loose_member(McOrigin *origin, McMeaning meaning)
{
	if (meaning.group != MC_GROUP_RETRACTION)
		return;
	origin->retraction_details++;
	origin->has_retraction_flag |=
		meaning.is_loose && mc_details_of(meaning.group)[meaning.index].kind == MC_LEAF_BOOLEAN;
}

/* Take one of the record's own members. */
void
mc_note_origin(McOrigin *origin, const McNode *member, McMeaning meaning)
{
	if (meaning.role == MC_ROLE_DETAIL)
		note_loose_member(origin, meaning);
	if (meaning.is_loose)
		return;
	switch (meaning.role)
	{
		case MC_ROLE_ID:
			origin->has_address_as_id |=
				member->kind == MC_STRING && memchr(member->text, '/', member->length) != NULL;
			break;
		case MC_ROLE_LEAF:
			origin->has_frame_key |= (MC_LEAF_BIT(meaning.index) & SHARED_LEAVES) == 0;
			origin->has_screen_count |= mc_node_is_named(member, "n_in");
			break;
		case MC_ROLE_GROUP:
		case MC_ROLE_DETAIL:
		case MC_ROLE_BLOB_KEY:
			origin->has_frame_key = true;
			origin->has_prediction |=
				meaning.role == MC_ROLE_GROUP && meaning.index == MC_GROUP_PREDICTION;
			break;
		case MC_ROLE_INVERTED_INDEX:
		case MC_ROLE_AUTHORSHIPS:
			origin->has_openalex_text = true;
			break;
		case MC_ROLE_OPENALEX:
			origin->has_openalex_key = true;
			break;
		case MC_ROLE_RETIRED:
			origin->has_retired_column = true;
			break;
		default:
			break;
	}
}

/* A user's own column may be called "publication_year" too, so such a key needs a second sign. */
bool
mc_is_from_openalex(const McOrigin *origin)
{
	return !origin->has_frame_key &&
		   (origin->has_openalex_text || (origin->has_openalex_key && origin->has_address_as_id));
}

/* The screen comes with its "n_in".  A retraction has its flag, or three of its four members. */
bool
mc_has_loose_group(const McOrigin *origin, McGroupId group)
{
	if (group == MC_GROUP_RETRACTION)
		return origin->has_retraction_flag || origin->retraction_details >= 3;
	return origin->has_screen_count;
}

/* Beside a prediction, such a column is one that a user has joined on, and is kept as unknown. */
bool
mc_check_origin(const McOrigin *origin, McError *error)
{
	if (!origin->has_retired_column || origin->has_prediction)
		return true;
	mc_set_error(error, MC_INVALID,
				 "this is the table of the retired first release, which has no prediction blobs");
	return MC_HINT(error, "Download a cohort from the site, which has the live release.");
}
