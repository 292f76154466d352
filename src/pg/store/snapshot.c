/*
 * Above READ COMMITTED, a transaction's snapshot is older than its wait for a lock, so holding the
 * lock does not show it what the previous holder wrote.  SQL cannot see past that snapshot; this
 * can.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/objectaddress.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

PG_FUNCTION_INFO_V1(metacan_check_snapshot);

static bool
has_unseen_row(Relation table)
{
	Snapshot ours = RegisterSnapshot(GetTransactionSnapshot());
	Snapshot latest = RegisterSnapshot(GetLatestSnapshot());
	TableScanDesc scan = table_beginscan(table, latest, 0, NULL);
	TupleTableSlot *row = table_slot_create(table, NULL);
	bool found = false;

	while (!found && table_scan_getnextslot(scan, ForwardScanDirection, row))
	{
		CHECK_FOR_INTERRUPTS();
		found = !table_tuple_satisfies_snapshot(table, row, ours);
	}
	ExecDropSingleTupleTableSlot(row);
	table_endscan(scan);
	UnregisterSnapshot(latest);
	UnregisterSnapshot(ours);
	return found;
}

/* Raise a serialization failure if a table has a committed row that this transaction cannot see. */
Datum
metacan_check_snapshot(PG_FUNCTION_ARGS)
{
	Oid table_id = PG_GETARG_OID(0);
	AclResult access;
	Relation table;

	if (!IsolationUsesXactSnapshot())
		PG_RETURN_VOID();

	access = pg_class_aclcheck(table_id, GetUserId(), ACL_SELECT);
	if (access != ACLCHECK_OK)
		aclcheck_error(access, OBJECT_TABLE, get_rel_name(table_id));
	table = table_open(table_id, AccessShareLock);
	if (table->rd_rel->relkind != RELKIND_RELATION || RELATION_IS_OTHER_TEMP(table))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a table that this session can scan",
							   RelationGetRelationName(table))));

	if (has_unseen_row(table))
		ereport(ERROR, (errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
						errmsg("could not serialize access due to a concurrent write"),
						errdetail("Another transaction wrote to metacan after this one began."),
						errhint("The transaction might succeed if retried.")));
	table_close(table, NoLock);
	PG_RETURN_VOID();
}
