/*
 * What a key or a column's name means.
 *
 * Tools rename what they save, so names are compared without their case and separators, and a name
 * may begin with those of the objects around it: "Cited By", "routes.ca_aff", "screen_opus_tier".
 */
#ifndef MC_NAMES_H
#define MC_NAMES_H

#include "core/record/work.h"

/* The objects of a record whose members we know. */
typedef enum McGroupId
{
	MC_GROUP_RECORD,
	MC_GROUP_ROUTES,
	MC_GROUP_MACHINE_SCORES,
	MC_GROUP_SCORE, /* a cohort page's form of the one before */
	MC_GROUP_PREDICTION,
	MC_GROUP_RETRACTION,
	MC_GROUP_SCREEN,
	MC_GROUP_OPUS, /* these three are the verdicts within the screen */
	MC_GROUP_GPT,
	MC_GROUP_GROK,
	MC_GROUPS
} McGroupId;

typedef struct McGroup
{
	const char *name;
	McGroupId parent;
} McGroup;

/* A known member of an object that is stored as jsonb.  A list of them ends with a NULL key. */
typedef struct McDetail
{
	const char *key;
	McLeafKind kind;
	bool is_checked; /* views cast it, so a value of another type is refused, and not kept */
} McDetail;

#define MC_MAX_DETAILS 5

typedef enum McRole
{
	MC_ROLE_UNKNOWN,
	MC_ROLE_ID,
	MC_ROLE_LEAF,		 /* the index is a McLeafId */
	MC_ROLE_GROUP,		 /* the index is a McGroupId */
	MC_ROLE_DETAIL,		 /* the index is within the details of the group */
	MC_ROLE_BLOB_KEY,	 /* the index is within mc_keys */
	MC_ROLE_BLOB_ID,	 /* the work's id again */
	MC_ROLE_FROM_LABELS, /* follows from the direct labels */
	MC_ROLE_FROM_ROUTES, /* is always NOT ca_aff */
	MC_ROLE_ABSTRACT,
	MC_ROLE_ABSTRACT_SOURCE,
	MC_ROLE_INVERTED_INDEX, /* OpenAlex's form of the abstract */
	MC_ROLE_AUTHORSHIPS,	/* its form of the authors */
	MC_ROLE_OPENALEX,		/* another of its keys, which only shows where the record is from */
	MC_ROLE_RETIRED,		/* a column of the retired first release */
	MC_ROLE_ELEMENT,		/* one element of a list that was spread over many names */
	MC_ROLE_SUFFIXED		/* a name of ours, to which a merge of two tables added "_x" or ".y" */
} McRole;

typedef struct McMeaning
{
	McRole role;
	int index;
	McGroupId group; /* that it is a member of */
	bool is_loose;	 /* it lacks its group's name, so it may be a user's own "weight" or "reason" */
} McMeaning;

typedef struct McCachedName
{
	char name[47];
	uint8_t length; /* 0 while the place is free */
	McGroupId group;
	McMeaning meaning;
} McCachedName;

/* Records repeat their names, and finding a name's meaning takes a search.  It starts as zeros. */
typedef struct McNameCache
{
	McCachedName places[512];
} McNameCache;

extern const McGroup mc_groups[MC_GROUPS];

extern const McDetail *mc_details_of(McGroupId group);
extern bool mc_leaf_is_in(const McLeaf *leaf, McGroupId group);
extern McMeaning mc_meaning_of(McGroupId group, const char *name, size_t length);
extern McMeaning mc_meaning_of_member(McNameCache *cache, McGroupId group, const McNode *member);

#endif
