/* The policies of releases: those built in, and those that users registered. */
#include "postgres.h"

#include "access/xact.h"
#include "executor/spi.h"
#include "utils/jsonb.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "core/prediction/fit.h"
#include "pg/errors.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_known_policies);
PG_FUNCTION_INFO_V1(metacan_check_policy);
PG_FUNCTION_INFO_V1(metacan_is_new_policy);
PG_FUNCTION_INFO_V1(metacan_try_policy_add);
PG_FUNCTION_INFO_V1(metacan_try_policy_final);

/*
 * PL/pgSQL keeps fn_extra for a whole transaction, longer than a query.  So the registry
 * records what was visible when it was read, and is read again when that changes.
 */
typedef struct Visibility
{
	TransactionId xmax;
	uint32 running; /* transactions in progress; while xmax stays, only their ending alters this */
	CommandId command;
	SubTransactionId subtransaction; /* a rollback need not change the snapshot */
} Visibility;

typedef struct Registry
{
	Visibility visibility;
	int count;
	McPolicy policies[FLEXIBLE_ARRAY_MEMBER];
} Registry;

static void
parse_policy(const char *json, McPolicy *policy)
{
	McError error;

	metacan_require_utf8(json, strlen(json));
	if (!mc_policy_from_json(json, strlen(json), policy, &error))
		metacan_raise("release", &error);
}

static Registry *
read_registry(MemoryContext context, Visibility visibility)
{
	Registry *registry;

	SPI_connect();
	if (SPI_execute("SELECT definition FROM metacan_internal.registered_releases", true, 0) !=
		SPI_OK_SELECT)
		elog(ERROR, "could not read the registered releases");

	registry = MemoryContextAlloc(context,
								  offsetof(Registry, policies) + sizeof(McPolicy) * SPI_processed);
	registry->visibility = visibility;
	registry->count = (int) SPI_processed;
	for (int i = 0; i < registry->count; i++)
		parse_policy(SPI_getvalue(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 1),
					 &registry->policies[i]);
	SPI_finish();
	return registry;
}

static const Registry *
registry_for(FunctionCallInfo fcinfo)
{
	Registry *registry = fcinfo->flinfo->fn_extra;
	Snapshot snapshot = GetActiveSnapshot();

	/* A standby lists all running transactions as subtransactions. */
	Visibility now = {snapshot->xmax,
					  snapshot->takenDuringRecovery ? snapshot->subxcnt : snapshot->xcnt,
					  snapshot->curcid, GetCurrentSubTransactionId()};

	if (registry == NULL || memcmp(&registry->visibility, &now, sizeof(now)) != 0)
	{
		fcinfo->flinfo->fn_extra = read_registry(fcinfo->flinfo->fn_mcxt, now);
		if (registry != NULL)
			pfree(registry);
	}
	return fcinfo->flinfo->fn_extra;
}

/* The registered policy of that name, or NULL. */
const McPolicy *
metacan_registered_policy(FunctionCallInfo fcinfo, const char *name)
{
	const Registry *registry = registry_for(fcinfo);

	return mc_find_policy(name, registry->policies, registry->count);
}

static const McPolicy *
built_in_policy(const char *name)
{
	return mc_find_policy(name, mc_built_in_policies, MC_BUILT_IN_POLICIES);
}

static NullableDatum
threshold_of(const McPolicy *policy, int teacher, int head)
{
	float threshold = mc_is_yes_no(head) ? policy->thresholds[teacher][head] : 0;

	return metacan_value_if(threshold > 0, Float4GetDatum(threshold));
}

static void
put_policy(FunctionCallInfo fcinfo, const McPolicy *policy, bool is_built_in)
{
	for (int head = 0; head < MC_HEADS; head++)
	{
		NullableDatum row[] = {
			metacan_text_or_null(policy->model_version),
			metacan_text_or_null(mc_rule_names[policy->rule]),
			metacan_text_or_null(mc_head_name(head)),
			threshold_of(policy, MC_CODEX, head),
			threshold_of(policy, MC_GEMMA, head),
			metacan_value(BoolGetDatum(mc_is_assessable(policy, head))),
			metacan_value(BoolGetDatum(is_built_in)),
		};

		metacan_put_row(fcinfo, row);
	}
}

/* A row for each known release and head. */
Datum
metacan_known_policies(PG_FUNCTION_ARGS)
{
	const Registry *registry = registry_for(fcinfo);

	metacan_begin_rows(fcinfo);
	for (int i = 0; i < MC_BUILT_IN_POLICIES; i++)
		put_policy(fcinfo, &mc_built_in_policies[i], true);

	/* A later version may build in what a user had registered. */
	for (int i = 0; i < registry->count; i++)
		if (built_in_policy(registry->policies[i].model_version) == NULL)
			put_policy(fcinfo, &registry->policies[i], false);
	return (Datum) 0;
}

static void
read_definition(Jsonb *definition, McPolicy *policy)
{
	parse_policy(JsonbToCString(NULL, &definition->root, (int) VARSIZE(definition)), policy);
}

/* True for a valid definition, and an error for any other. */
Datum
metacan_check_policy(PG_FUNCTION_ARGS)
{
	McPolicy policy;

	read_definition(PG_GETARG_JSONB_P(0), &policy);
	PG_RETURN_BOOL(true);
}

/* Whether a definition would add or change a policy; an error if it may not. */
Datum
metacan_is_new_policy(PG_FUNCTION_ARGS)
{
	McPolicy policy;
	const McPolicy *built_in;
	const McPolicy *known;

	read_definition(PG_GETARG_JSONB_P(0), &policy);
	built_in = built_in_policy(policy.model_version);
	known = built_in != NULL ? built_in : metacan_registered_policy(fcinfo, policy.model_version);
	if (known == NULL || mc_same_policy(known, &policy))
		PG_RETURN_BOOL(known == NULL);
	if (built_in != NULL)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
						errmsg("release \"%s\" is built in, and cannot be redefined",
							   policy.model_version),
						errhint("The view metacan.releases shows its rule and thresholds.")));
	if (!PG_GETARG_BOOL(1))
		ereport(
			ERROR,
			(errcode(ERRCODE_DUPLICATE_OBJECT),
			 errmsg("release \"%s\" is already registered with another definition",
					policy.model_version),
			 errhint("The view metacan.releases shows it.  To correct it, add replace => true.")));
	PG_RETURN_BOOL(true);
}

/* Transition of try_policy(definition, prediction).  The first row's definition is the one tried.
 */
Datum
metacan_try_policy_add(PG_FUNCTION_ARGS)
{
	McFit *fit = PG_ARGISNULL(0) ? NULL : (McFit *) PG_GETARG_POINTER(0);
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "try_policy_add called in non-aggregate context");
	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("the definition and the prediction must not be NULL")));
	if (fit == NULL)
	{
		fit = MemoryContextAllocZero(context, sizeof(McFit));
		read_definition(PG_GETARG_JSONB_P(1), &fit->policy);
	}
	mc_fit_add(fit, PG_GETARG_PREDICTION(2));
	PG_RETURN_POINTER(fit);
}

/* True, or an error if the predictions refute the definition. */
Datum
metacan_try_policy_final(PG_FUNCTION_ARGS)
{
	const McFit *fit = (const McFit *) PG_GETARG_POINTER(0);
	McError error;

	if (!mc_fit_check(fit, &error))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("invalid release \"%s\": %s", fit->policy.model_version, error.message),
				 errhint("%s", error.hint)));
	PG_RETURN_BOOL(true);
}
