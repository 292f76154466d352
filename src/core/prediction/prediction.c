#include "core/prediction/prediction.h"

#include <string.h>

#define CODES 5

_Static_assert(sizeof(McPrediction) == 336, "format 1 has no padding");

/*
 * This list is part of the packed format and must not grow.  A name that stored values spell out
 * would get a code too, and equal predictions would then differ in their bytes.
 */
static const char *const coded_names[MC_NAMES][CODES] = {
	{NULL, MC_RELEASE_V1, MC_RELEASE_V2, MC_RELEASE_V2_POLICY, MC_RELEASE_V3},
	{NULL, MC_STATUS_UNVALIDATED},
};

static uint8_t
code_of_name(int which, const char *name)
{
	for (int code = 1; code < CODES && coded_names[which][code] != NULL; code++)
		if (strcmp(name, coded_names[which][code]) == 0)
			return code;
	return MC_SPELT_OUT;
}

/* Skip the names that are spelt out before the given one. */
static const char *
spelling_of(const McPrediction *prediction, int which)
{
	const char *name = prediction->names;

	for (int i = 0; i < which; i++)
		if (prediction->name_codes[i] == MC_SPELT_OUT)
			name += strlen(name) + 1;
	return name;
}

/* The model_version or the prediction_status. */
const char *
mc_prediction_name(const McPrediction *prediction, int which)
{
	int code = prediction->name_codes[which];

	return code == MC_SPELT_OUT ? spelling_of(prediction, which) : coded_names[which][code];
}

/* Store both names, of at most MC_MAX_NAME bytes each. */
void
mc_prediction_set_names(McPredictionSpace *space, const char *model_version, const char *status)
{
	const char *names[MC_NAMES] = {model_version, status};
	char *end = space->bytes + sizeof(McPrediction);

	for (int which = 0; which < MC_NAMES; which++)
	{
		size_t size = strlen(names[which]) + 1;

		space->value.name_codes[which] = code_of_name(which, names[which]);
		if (space->value.name_codes[which] == MC_SPELT_OUT)
		{
			memcpy(end, names[which], size);
			end += size;
		}
	}
}

/* The size in bytes, with the varlena header. */
size_t
mc_prediction_size(const McPrediction *prediction)
{
	return spelling_of(prediction, MC_NAMES) - (const char *) prediction;
}

/* Refuse a format that this build cannot read. */
bool
mc_check_format(int format, McError *error)
{
	if (format == MC_FORMAT)
		return true;
	if (format < MC_FORMAT)
		return MC_FAIL(error, MC_INVALID, "there is no packed format %d", format);
	mc_set_error(error, MC_NEWER_FORMAT,
				 "packed format %d is newer than format %d, which this metacan reads", format,
				 MC_FORMAT);
	return MC_HINT(error, "Install the version of metacan that wrote the value, or a later one.");
}

/* Check that the names are in their one packed form, and that nothing follows them. */
bool
mc_prediction_check_names(const McPredictionSpace *space, size_t size, McError *error)
{
	size_t at = sizeof(McPrediction);

	for (int which = 0; which < MC_NAMES; which++)
	{
		const char *key = which == MC_MODEL_VERSION ? "model_version" : "prediction_status";
		const char *name = space->bytes + at;
		int code = space->value.name_codes[which];
		const char *end;

		if (code != MC_SPELT_OUT)
		{
			if (code >= CODES || coded_names[which][code] == NULL)
				return MC_FAIL(error, MC_INVALID, "\"%s\" has unknown code %d", key, code);
			continue;
		}
		end = memchr(name, '\0', size - at);
		if (end == NULL || end - name > MC_MAX_NAME)
			return MC_FAIL(error, MC_INVALID, "\"%s\" does not end within %d bytes", key,
						   MC_MAX_NAME);
		if (code_of_name(which, name) != MC_SPELT_OUT)
			return MC_FAIL(error, MC_INVALID, "\"%s\" is spelt out, but has a code", key);
		at += end - name + 1;
	}
	if (at != size)
		return MC_FAIL(error, MC_INVALID, "%zu stray bytes follow the value", size - at);
	return true;
}
