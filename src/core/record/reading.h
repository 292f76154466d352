/* One record while it is being read, and where its members are put.  It is private to the reader.
 */
#ifndef MC_READING_H
#define MC_READING_H

#include "core/record/blob_reader.h"
#include "core/record/origin.h"

typedef struct McReading
{
	/* These four are the reader's, and outlast the record. */
	McArena *arena;
	McNameCache *names;
	McBuffer *unknown_keys;
	McBuffer *prediction_keys;

	McWork *work;
	McError *error;
	McOrigin origin;

	McNode *leaves[MC_LEAVES];
	McNode *details[MC_GROUPS][MC_MAX_DETAILS];
	McNode *given[MC_GROUPS];  /* the member that was the whole group */
	McNode *stored[MC_GROUPS]; /* the object that is being built for the store */
	McBlob flat;			   /* the blob's keys that are members of the record itself */
	bool has_blob_keys;
	const char *flat_prefix; /* that their names share; NULL unless it marks all of a blob's keys */
	size_t flat_prefix_length;
	McNode *abstract;
	McNode *inverted_index; /* the same, if it came in that form */
	bool has_known_key;		/* that is no leaf, group or key of the blob */
	McNode from_labels;		/* an object of the members that follow from the direct labels */
} McReading;

extern bool mc_refuse_twice(const McReading *reading, const McNode *one, const McNode *other);
extern bool mc_fill_place(const McReading *reading, McNode **place, McNode *value);
extern McLeafId mc_leaf_of_group(McGroupId group);
extern bool mc_store_member(McReading *reading, McGroupId group, McNode *member);
extern bool mc_list_key(McBuffer *names, const McNode *member, McError *error);
extern bool mc_keep_unknown(McReading *reading, McGroupId group, McNode *member);
extern bool mc_keep_renamed(McReading *reading, McGroupId group, McNode *member,
							const char *suffix);
extern bool mc_keep_unread(McReading *reading, McGroupId group, McNode *member);
extern void mc_note_if_spoilt(const McReading *reading, const McNode *value);
extern bool mc_work_id_of(const McNode *node, char *id);

#endif
