/*
 * A growing run of bytes.  Like libpq's PQExpBuffer it remembers that memory ran out, so
 * that a writer checks once, at the end.
 */
#ifndef MC_BUFFER_H
#define MC_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct McBuffer
{
	char *data;
	size_t length;
	size_t capacity;
	bool broken;
} McBuffer;

extern bool mc_buffer_grow(McBuffer *buffer, size_t more);
extern void mc_buffer_free(McBuffer *buffer);

/* Make room for more bytes; false if memory has run out. */
static inline bool
mc_buffer_reserve(McBuffer *buffer, size_t more)
{
	return (buffer->data != NULL && more <= buffer->capacity - buffer->length) ||
		   mc_buffer_grow(buffer, more);
}

/* Append bytes as they are. */
static inline void
mc_buffer_append(McBuffer *buffer, const void *bytes, size_t length)
{
	if (length > 0 && mc_buffer_reserve(buffer, length))
	{
		memcpy(buffer->data + buffer->length, bytes, length);
		buffer->length += length;
	}
}

/* Append an integer of the given width, in network order. */
static inline void
mc_buffer_append_integer(McBuffer *buffer, uint64_t value, int width)
{
	unsigned char bytes[sizeof(value)];

	for (int i = 0; i < width; i++)
		bytes[i] = (unsigned char) (value >> (8 * (width - 1 - i)));
	mc_buffer_append(buffer, bytes, width);
}

/* The rest append fields of a row, as binary COPY takes them. */

/* A NULL is a length of -1. */
static inline void
mc_buffer_null_field(McBuffer *buffer)
{
	mc_buffer_append_integer(buffer, UINT32_MAX, 4);
}

/* Any other field is its length, then its bytes. */
static inline void
mc_buffer_bytes_field(McBuffer *buffer, const void *bytes, size_t length)
{
	mc_buffer_append_integer(buffer, length, 4);
	mc_buffer_append(buffer, bytes, length);
}

/* An integer, a boolean, or the bits of a float. */
static inline void
mc_buffer_integer_field(McBuffer *buffer, uint64_t value, int width)
{
	mc_buffer_append_integer(buffer, width, 4);
	mc_buffer_append_integer(buffer, value, width);
}

#endif
