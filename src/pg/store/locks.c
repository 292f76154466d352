/* Locks many relations at once, without ever waiting for one while holding another. */
#include "postgres.h"

#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

PG_FUNCTION_INFO_V1(metacan_lock_relations);

/* Wait for one relation and try the others.  Return -1, or release all and say which is busy. */
static int
lock_all(const Datum *relations, int count, int awaited)
{
	int busy = 0;

	LockRelationOid(DatumGetObjectId(relations[awaited]), AccessExclusiveLock);
	while (busy < count &&
		   ConditionalLockRelationOid(DatumGetObjectId(relations[busy]), AccessExclusiveLock))
		busy++;
	if (busy == count)
		return -1;

	for (int i = 0; i < busy; i++)
		UnlockRelationOid(DatumGetObjectId(relations[i]), AccessExclusiveLock);
	UnlockRelationOid(DatumGetObjectId(relations[awaited]), AccessExclusiveLock);
	return busy;
}

/*
 * Take every relation alone.  Readers lock views in the order of their own queries, so any fixed
 * order of ours could deadlock with one of them.  It needs the privileges that LOCK TABLE does.
 */
Datum
metacan_lock_relations(PG_FUNCTION_ARGS)
{
	Datum *relations;
	int count;

	deconstruct_array(PG_GETARG_ARRAYTYPE_P(0), OIDOID, sizeof(Oid), true, TYPALIGN_INT, &relations,
					  NULL, &count);
	for (int i = 0; i < count; i++)
	{
		Oid relation = DatumGetObjectId(relations[i]);
		AclResult access =
			pg_class_aclcheck(relation, GetUserId(), ACL_UPDATE | ACL_DELETE | ACL_TRUNCATE);

		if (access != ACLCHECK_OK)
			aclcheck_error(access, OBJECT_TABLE, get_rel_name(relation));
	}
	for (int busy = count - 1; busy >= 0; busy = lock_all(relations, count, busy))
		CHECK_FOR_INTERRUPTS();
	PG_RETURN_VOID();
}
