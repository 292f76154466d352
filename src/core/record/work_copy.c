/* A work as the fields of binary COPY. */
#include "core/record/work.h"

#define JSONB_WIRE_VERSION 1

/* Append a field of type jsonb, which may be NULL. */
void
mc_copy_jsonb(const McNode *value, McBuffer *row)
{
	if (value == NULL)
	{
		mc_buffer_null_field(row);
		return;
	}
	mc_buffer_append_integer(row, mc_node_json_size(value) + 1, 4);
	mc_buffer_append_integer(row, JSONB_WIRE_VERSION, 1);
	mc_node_to_json(value, row);
}

/* Append the field of one leaf. */
void
mc_work_copy_leaf(const McWork *work, McLeafId id, McBuffer *row)
{
	const McNode *value = work->leaves[id];
	uint64_t bits;

	switch (value != NULL ? mc_leaves[id].kind : MC_LEAF_JSON)
	{
		case MC_LEAF_BOOLEAN:
			mc_buffer_integer_field(row, value->boolean, 1);
			break;
		case MC_LEAF_INTEGER:
			mc_buffer_integer_field(row, (int32_t) value->number, 4);
			break;
		case MC_LEAF_DOUBLE:
			memcpy(&bits, &value->number, sizeof(bits));
			mc_buffer_integer_field(row, bits, 8);
			break;
		case MC_LEAF_TEXT:
			mc_buffer_bytes_field(row, value->text, mc_stored_length(id, value));
			break;
		case MC_LEAF_OBJECT:
		case MC_LEAF_LIST:
		case MC_LEAF_JSON:
			mc_copy_jsonb(value, row);
			break;
	}
}

/* Append the fields of all columns. */
void
mc_work_copy(const McWork *work, McBuffer *row)
{
	mc_buffer_bytes_field(row, work->id, strlen(work->id));
	mc_buffer_integer_field(row, work->supplied, 8);
	for (int id = 0; id < MC_LEAVES; id++)
		mc_work_copy_leaf(work, id, row);
}
