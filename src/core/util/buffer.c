#include "core/util/buffer.h"

#include <stdlib.h>

/* What mc_buffer_reserve() does if the room is not there yet. */
bool
mc_buffer_grow(McBuffer *buffer, size_t more)
{
	size_t needed = buffer->length + more;
	size_t capacity = buffer->capacity > 0 ? buffer->capacity : 1024;
	char *data;

	while (capacity < needed)
		capacity *= 2;
	data = realloc(buffer->data, capacity);
	if (data == NULL)
	{
		buffer->broken = true;
		return false;
	}
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

/* Free the bytes, and leave an empty buffer. */
void
mc_buffer_free(McBuffer *buffer)
{
	free(buffer->data);
	*buffer = (McBuffer){0};
}

/* A NULL is a length of -1. */
void
mc_buffer_null_field(McBuffer *buffer)
{
	mc_buffer_append_integer(buffer, UINT32_MAX, 4);
}

/* Any other field is its length, then its bytes. */
void
mc_buffer_bytes_field(McBuffer *buffer, const void *bytes, size_t length)
{
	mc_buffer_append_integer(buffer, length, 4);
	mc_buffer_append(buffer, bytes, length);
}

/* An integer, a boolean, or the bits of a float. */
void
mc_buffer_integer_field(McBuffer *buffer, uint64_t value, int width)
{
	mc_buffer_append_integer(buffer, width, 4);
	mc_buffer_append_integer(buffer, value, width);
}
