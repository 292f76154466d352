/* Packs a blob by walking its jsonb, which saves printing it as text and parsing that. */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "core/prediction/json.h"
#include "core/util/spelling.h"
#include "pg/types/prediction.h"

static McValue
value_of(const JsonbValue *node)
{
	char *digits;
	float number;

	switch (node->type)
	{
		case jbvString:
			return (McValue){
				.kind = MC_STRING, .string = node->val.string.val, .length = node->val.string.len};
		case jbvNumeric:
			/* We avoid numeric_float4, because its errors would not name the key. */
			digits = DatumGetCString(
				DirectFunctionCall1(numeric_out, NumericGetDatum(node->val.numeric)));
			number = strtof(digits, NULL);
			pfree(digits);
			return (McValue){.kind = MC_NUMBER, .number = number};
		case jbvBool:
			return (McValue){.kind = MC_BOOLEAN, .boolean = node->val.boolean};
		case jbvBinary:
			return (McValue){.kind =
								 JsonContainerIsArray(node->val.binary.data) ? MC_ARRAY : MC_OBJECT,
							 .length = JsonContainerSize(node->val.binary.data)};
		default:
			return (McValue){.kind = MC_NULL};
	}
}

static bool
check_string(const McValue *value, McError *error)
{
	return value->kind != MC_STRING || metacan_check_utf8(value->string, value->length, error);
}

static bool
pack_member(McPacker *packer, const JsonbValue *key, const JsonbValue *node)
{
	McValue name = value_of(key);
	McValue value = value_of(node);
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue element;

	if (!check_string(&name, packer->error) || !check_string(&value, packer->error) ||
		!mc_packer_member(packer, name.string, name.length, &value))
		return false;
	if (value.kind != MC_ARRAY)
		return true;

	iterator = JsonbIteratorInit(node->val.binary.data);
	while ((token = JsonbIteratorNext(&iterator, &element, true)) != WJB_DONE)
	{
		if (token != WJB_ELEM)
			continue;
		value = value_of(&element);
		if (!check_string(&value, packer->error) || !mc_packer_element(packer, &value))
			return false;
	}
	return true;
}

static bool
find_member(const JsonbValue *node, const char *key, JsonbValue *member)
{
	return node->type == jbvBinary && JsonContainerIsObject(node->val.binary.data) &&
		   getKeyJsonValueFromContainer(node->val.binary.data, key, (int) strlen(key), member) !=
			   NULL;
}

static bool
pack_blob(const JsonbValue *blob, McPredictionSpace *space, McError *error)
{
	McPacker packer;
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue key = {0};
	JsonbValue node;

	if (!mc_check_blob_kind(value_of(blob).kind, error) ||
		!mc_check_blob_size(blob->val.binary.len, error))
		return false;
	if (find_member(blob, MC_OLDER_BLOB_KEY, &node))
	{
		mc_set_older_blob(error);
		return false;
	}

	mc_packer_start(&packer, space, error);
	iterator = JsonbIteratorInit(blob->val.binary.data);
	while ((token = JsonbIteratorNext(&iterator, &node, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			key = node;
		else if (token == WJB_VALUE &&
				 !mc_word_equals(key.val.string.val, key.val.string.len, "id") &&
				 !pack_member(&packer, &key, &node))
			return false;
	}
	return mc_packer_finish(&packer);
}

/* Pack a blob or a whole work record. */
bool
metacan_pack_jsonb(Jsonb *jsonb, McPredictionSpace *space, McError *error)
{
	JsonbValue root;
	JsonbValue inner;

	if (!JsonbExtractScalar(&jsonb->root, &root))
		JsonbToJsonbValue(jsonb, &root);
	return mc_check_record_size(VARSIZE(jsonb), error) &&
		   pack_blob(find_member(&root, "prediction", &inner) ? &inner : &root, space, error);
}
