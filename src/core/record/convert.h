/*
 * Turns a value that another tool has saved back into the type that its key has, where its meaning
 * is certain.  CSV makes everything a string.  R's jsonlite puts a scalar in an array, takes a lone
 * element out of one, and writes null as {}.
 *
 * Nodes are changed in place.  On success a node has the wanted type, or is null.
 */
#ifndef MC_CONVERT_H
#define MC_CONVERT_H

#include "core/record/names.h"

/* What became of a value that may be kept beside its key, if it is not understood. */
typedef enum McReadability
{
	MC_READ,
	MC_UNREAD,
	MC_REFUSED /* the error is set */
} McReadability;

extern bool mc_is_blank(const McNode *node);
extern bool mc_is_spoilt(const McNode *node);
extern bool mc_is_na_cell(const McNode *node);
extern bool mc_looks_nested(const McNode *node);
extern bool mc_holds_list(const McNode *node);
extern void mc_set_null(McNode *node);
extern bool mc_wrap_in_array(McArena *arena, McNode *node, McError *error);

extern bool mc_convert_scalar(McNode *node, McLeafKind kind, McError *error);
extern bool mc_convert_nested(McArena *arena, McNode *node, McValueKind kind, McError *error);
extern bool mc_convert_detail(McArena *arena, McNode *node, const McDetail *detail, McError *error);
extern bool mc_convert_leaf(McArena *arena, McNode *node, McLeafId id, McError *error);

#endif
