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
