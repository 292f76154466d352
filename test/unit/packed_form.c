/* A prediction has exactly one packed form, which both readers arrive at. */
#include "core/json/parse.h"
#include "core/prediction/wire.h"
#include "core/record/blob_reader.h"
#include "predictions.h"
#include "tap.h"

#define TRIALS 2000

/* Write the value of one key as JSON. */
static void
write_value(FILE *json, const McPrediction *prediction, const McKey *key)
{
	const char *separator = "";

	if (key->kind == MC_KEY_NAME)
		fprintf(json, "\"%s\"", mc_prediction_name(prediction, key->whose));
	else if (key->kind == MC_KEY_FLAG)
		fputs(mc_key_heads(prediction, key) ? "true" : "false", json);
	else if (key->kind == MC_KEY_SCORE)
		fprintf(json, "%.9g", *mc_key_scores(prediction, key));
	else if (key->kind == MC_KEY_LABEL && mc_key_label(prediction, key) == NULL)
		fputs("null", json);
	else if (key->kind == MC_KEY_LABEL)
		fprintf(json, "\"%s\"", mc_key_label(prediction, key));
	else
	{
		fputs("[", json);
		for (int i = 0; i < key->count; i++, separator = ",")
			fprintf(json, "%s%.9g", separator, mc_key_scores(prediction, key)[i]);
		for (int head = MC_CATEGORIES - 1; key->kind == MC_KEY_CATEGORIES && head >= 0; head--)
			if ((mc_key_heads(prediction, key) >> head) & 1)
			{
				fprintf(json, "%s\"%s\"", separator, mc_head_name(head));
				separator = ",";
			}
		fputs("]", json);
	}
}

static bool
same_bytes(const McPrediction *a, const McPrediction *b)
{
	return mc_prediction_size(a) == mc_prediction_size(b) &&
		   memcmp(&a->format, &b->format, mc_prediction_size(a) - sizeof(a->varlena_header)) == 0;
}

/* Whether a prediction survives being written as JSON, with its keys in a random order. */
static bool
survives_json(const McPrediction *prediction)
{
	char text[8192];
	FILE *json = fmemopen(text, sizeof(text), "w");
	unsigned first = draw(MC_KEYS);
	unsigned step = 1 + 2 * draw(8); /* shares no factor with 34 */
	McArena arena = {0};
	McBlob blob = {0};
	McNode *node;
	McError error;
	bool survives;

	if (json == NULL)
		return false;
	for (unsigned i = 0; i < MC_KEYS; i++)
	{
		const McKey *key = &mc_keys[(first + i * step) % MC_KEYS];

		fprintf(json, "%s\"%s\":", i == 0 ? "{" : ",", key->name);
		write_value(json, prediction, key);
	}
	fputs("}", json);
	node = fclose(json) == 0 ? mc_node_from_json(&arena, text, strlen(text), &error) : NULL;
	survives = node != NULL && mc_read_blob(&arena, node, &blob, &error) &&
			   same_bytes(prediction, blob.prediction);
	mc_arena_free(&arena);
	return survives;
}

static void
test_round_trips(void)
{
	int through_json = 0;
	int through_wire = 0;

	for (int trial = 0; trial < TRIALS; trial++)
	{
		McPredictionSpace drawn;
		McPredictionSpace read;
		char wire[MC_MAX_PREDICTION_SIZE];
		McError error;

		draw_prediction(&drawn, trial % 2 ? MC_RELEASE_V3 : "v4");
		through_json += survives_json(&drawn.value);
		through_wire += mc_prediction_from_wire(wire, mc_prediction_to_wire(&drawn.value, wire),
												&read, &error) &&
						same_bytes(&drawn.value, &read.value);
	}
	ok(through_json == TRIALS, "%d of %d survive JSON", through_json, TRIALS);
	ok(through_wire == TRIALS, "%d of %d survive the binary form", through_wire, TRIALS);
}

/* What binary input accepts, text can say: so = and the hash never split one value in two. */
static void
test_damaged_wire(void)
{
	McPredictionSpace space;
	char wire[MC_MAX_PREDICTION_SIZE];
	size_t length;
	McError error;
	int accepted = 0;
	int canonical = 0;
	int cut_short = 0;

	draw_prediction(&space, MC_RELEASE_V3);
	mc_prediction_set_names(&space, MC_RELEASE_V3, MC_STATUS_UNVALIDATED);
	length = mc_prediction_to_wire(&space.value, wire);

	/* Every value of every byte, as far as the first of the teachers' scores. */
	for (int at = 0; at < 32; at++)
	{
		char original = wire[at];

		for (int byte = 0; byte < 256; byte++)
		{
			wire[at] = (char) byte;
			if (!mc_prediction_from_wire(wire, length, &space, &error))
				continue;
			accepted++;
			canonical += survives_json(&space.value);
		}
		wire[at] = original;
	}
	ok(accepted > 32 && accepted < 32 * 256, "of the damaged values, %d are accepted", accepted);
	ok(canonical == accepted, "%d of those survive JSON", canonical);

	for (size_t kept = 0; kept < length; kept++)
		cut_short += mc_prediction_from_wire(wire, kept, &space, &error);
	ok(cut_short == 0, "no value that is cut short is accepted");
}

int
main(void)
{
	test_round_trips();
	test_damaged_wire();
	return done_testing();
}
