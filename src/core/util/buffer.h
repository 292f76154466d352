/*
 * A growing run of bytes.  Like libpq's PQExpBuffer it remembers that memory ran out, so
 * that a writer checks once, at the end.
 */
#ifndef MC_BUFFER_H
#define MC_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct McBuffer
{
	char *data;
	size_t length;
	size_t capacity;
	bool broken;
} McBuffer;

extern bool mc_buffer_reserve(McBuffer *buffer, size_t more);
extern void mc_buffer_append(McBuffer *buffer, const void *bytes, size_t length);
extern void mc_buffer_append_integer(McBuffer *buffer, uint64_t value, int width);
extern void mc_buffer_free(McBuffer *buffer);

/* Fields of a row, as binary COPY takes them. */
extern void mc_buffer_null_field(McBuffer *buffer);
extern void mc_buffer_bytes_field(McBuffer *buffer, const void *bytes, size_t length);
extern void mc_buffer_integer_field(McBuffer *buffer, uint64_t value, int width);

#endif
