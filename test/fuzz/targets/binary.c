/* Binary input of a prediction: what is accepted is sent back byte for byte, and round-trips. */
#include "../properties.h"
#include "core/prediction/wire.h"

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McPredictionSpace space;
	McError error;
	char wire[MC_MAX_PREDICTION_SIZE];
	size_t length;

	if (!mc_prediction_from_wire(data, size, &space, &error))
	{
		check_refusal(&error);
		return 0;
	}
	length = mc_prediction_to_wire(&space.value, wire);
	assert(length == size && memcmp(wire, data, size) == 0);

	/* The server checks the encoding of the names itself. */
	if (is_utf8(space.value.names, mc_prediction_size(&space.value) - sizeof(McPrediction)))
		check_prediction(&space.value);
	return 0;
}
