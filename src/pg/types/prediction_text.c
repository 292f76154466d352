/* Writes a prediction, or one key of it, as jsonb would print it. */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "utils/json.h"

#include "pg/types/prediction.h"

/* The shortest digits that read back as the same float, without an exponent. */
static void
append_score(StringInfo json, float score)
{
	char digits[FLOAT_SHORTEST_DECIMAL_LEN];
	const char *exponent;

	float_to_shortest_decimal_buf(score, digits);
	exponent = strchr(digits, 'e');
	if (exponent == NULL)
	{
		appendStringInfoString(json, digits);
		return;
	}

	/* No score is above 1, so the exponent is negative. */
	appendStringInfoString(json, "0.");
	for (long zeros = -strtol(exponent + 1, NULL, 10) - 1; zeros > 0; zeros--)
		appendStringInfoChar(json, '0');
	for (const char *digit = digits; digit < exponent; digit++)
		if (*digit != '.')
			appendStringInfoChar(json, *digit);
}

static void
append_array(StringInfo json, const McPrediction *prediction, const McKey *key)
{
	const char *separator = "";

	appendStringInfoChar(json, '[');
	for (int i = 0; i < (key->kind == MC_KEY_SCORES ? key->count : MC_CATEGORIES); i++)
	{
		if (key->kind == MC_KEY_CATEGORIES && ((mc_key_heads(prediction, key) >> i) & 1) == 0)
			continue;
		appendStringInfoString(json, separator);
		if (key->kind == MC_KEY_SCORES)
			append_score(json, mc_key_scores(prediction, key)[i]);
		else
			escape_json(json, mc_head_name(i));
		separator = ", ";
	}
	appendStringInfoChar(json, ']');
}

/* One key as jsonb's ->> gives it; NULL for a null. */
const char *
metacan_key_text(const McPrediction *prediction, const McKey *key)
{
	StringInfoData json;

	if (key->kind == MC_KEY_LABEL)
		return mc_key_label(prediction, key);
	if (key->kind == MC_KEY_NAME)
		return mc_prediction_name(prediction, key->whose);
	if (key->kind == MC_KEY_FLAG)
		return mc_key_heads(prediction, key) != 0 ? "true" : "false";

	initStringInfo(&json);
	if (key->kind == MC_KEY_SCORE)
		append_score(&json, *mc_key_scores(prediction, key));
	else
		append_array(&json, prediction, key);
	return json.data;
}

/* The whole blob, with its keys in the publisher's order. */
char *
metacan_prediction_to_json(const McPrediction *prediction)
{
	StringInfoData json;

	initStringInfo(&json);
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
	{
		appendStringInfo(&json, "%s\"%s\": ", key == mc_keys ? "{" : ", ", key->name);
		if (key->kind == MC_KEY_SCORE)
			append_score(&json, *mc_key_scores(prediction, key));
		else if (key->kind == MC_KEY_SCORES || key->kind == MC_KEY_CATEGORIES)
			append_array(&json, prediction, key);
		else
		{
			const char *value = metacan_key_text(prediction, key);

			if (value != NULL && key->kind != MC_KEY_FLAG)
				escape_json(&json, value);
			else
				appendStringInfoString(&json, value != NULL ? value : "null");
		}
	}
	appendStringInfoChar(&json, '}');
	return json.data;
}
