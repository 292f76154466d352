#include "core/prediction/wire.h"

#include <arpa/inet.h>
#include <string.h>

#include "core/prediction/blob.h"

#define WIRE_START offsetof(McPrediction, format)

/* Convert between host and network order, which is the same job in both directions. */
static void
swap_bytes(McPredictionSpace *space)
{
	space->value.candidates = htons(space->value.candidates);
	space->value.consensus = htons(space->value.consensus);
	for (size_t at = offsetof(McPrediction, disagreement); at < sizeof(McPrediction); at += 4)
	{
		uint32_t word;

		memcpy(&word, space->bytes + at, sizeof(word));
		word = htonl(word);
		memcpy(space->bytes + at, &word, sizeof(word));
	}
}

/* Write the binary form, and return its length. */
size_t
mc_prediction_to_wire(const McPrediction *prediction, char *wire)
{
	McPredictionSpace space;
	size_t size = mc_prediction_size(prediction);

	memcpy(space.bytes, prediction, size);
	swap_bytes(&space);
	memcpy(wire, space.bytes + WIRE_START, size - WIRE_START);
	return size - WIRE_START;
}

/* Read the binary form, as strictly as text. */
bool
mc_prediction_from_wire(const char *wire, size_t length, McPredictionSpace *space, McError *error)
{
	size_t size = length + WIRE_START;

	if (length > 0 && !mc_check_format((unsigned char) wire[0], error))
		return false;
	if (size < sizeof(McPrediction) || size > MC_MAX_PREDICTION_SIZE)
		return MC_FAIL(error, MC_INVALID, "the value has %zu bytes, expected %zu to %zu", length,
					   sizeof(McPrediction) - WIRE_START, MC_MAX_PREDICTION_SIZE - WIRE_START);

	space->value.varlena_header = 0;
	memcpy(space->bytes + WIRE_START, wire, length);
	swap_bytes(space);
	if (space->value.unused != 0 ||
		((space->value.candidates | space->value.consensus) >> MC_YES_NO_HEADS) != 0)
		return MC_FAIL(error, MC_INVALID, "unused bits are set");
	return mc_prediction_check_names(space, size, error) && mc_blob_check(&space->value, error);
}
