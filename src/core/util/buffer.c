#include "core/util/buffer.h"

#include <stdlib.h>
#include <string.h>

/* Make room for more bytes; false if memory has run out. */
bool
mc_buffer_reserve(McBuffer *buffer, size_t more)
{
	size_t needed = buffer->length + more;
	size_t capacity = buffer->capacity > 0 ? buffer->capacity : 1024;
	char *data;

	if (buffer->data != NULL && needed <= buffer->capacity)
		return true;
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

/* Append bytes as they are. */
void
mc_buffer_append(McBuffer *buffer, const void *bytes, size_t length)
{
	if (length > 0 && mc_buffer_reserve(buffer, length))
	{
		memcpy(buffer->data + buffer->length, bytes, length);
		buffer->length += length;
	}
}

/* Append an integer of the given width, in network order. */
void
mc_buffer_append_integer(McBuffer *buffer, uint64_t value, int width)
{
	unsigned char bytes[sizeof(value)];

	for (int i = 0; i < width; i++)
		bytes[i] = (unsigned char) (value >> (8 * (width - 1 - i)));
	mc_buffer_append(buffer, bytes, width);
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
