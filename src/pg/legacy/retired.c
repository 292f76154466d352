/*
 * Symbols that the catalog of a released version names, until ALTER EXTENSION.  pg_upgrade looks
 * each one up, and a call says what to do.
 */
#include "postgres.h"

#include "fmgr.h"

static Datum
ask_for_update(void)
{
	ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("the metacan library is newer than the extension in this database"),
					errhint("Run ALTER EXTENSION metacan UPDATE, and then CALL metacan.setup().")));
	pg_unreachable();
}

#define RETIRED(symbol)                                                                            \
	PG_FUNCTION_INFO_V1(symbol);                                                                   \
	Datum symbol(PG_FUNCTION_ARGS)                                                                 \
	{                                                                                              \
		return ask_for_update();                                                                   \
	}

RETIRED(metacan_add_counts)
RETIRED(metacan_has_usual_status)
RETIRED(metacan_credits)
RETIRED(metacan_credit_shares)
RETIRED(metacan_credit_group)
RETIRED(metacan_name_counts_add)
RETIRED(metacan_name_counts_combine)
RETIRED(metacan_name_counts_serialize)
RETIRED(metacan_name_counts_deserialize)
RETIRED(metacan_name_counts_final)
RETIRED(metacan_top_works_add)
RETIRED(metacan_top_works_final)
RETIRED(metacan_top_works_combine)
RETIRED(metacan_top_works_serialize)
RETIRED(metacan_top_works_deserialize)
RETIRED(metacan_work_to_jsonb)
RETIRED(metacan_estimate_audit)
RETIRED(metacan_create_indexes)
RETIRED(metacan_read_records)
RETIRED(metacan_merge_work)
RETIRED(metacan_merge_predictions)
RETIRED(metacan_is_same_prediction)
RETIRED(metacan_work_line)
RETIRED(metacan_audit_cell)
RETIRED(metacan_design_audit)
RETIRED(metacan_grow_sample)
RETIRED(metacan_audit_forecast)
RETIRED(metacan_audit_figures)
RETIRED(metacan_is_known_policy)
