#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/store/roles.h"

/* The catalog cache, unlike a query, is current at every isolation level. */
static Oid
schema_owner(const char *name)
{
	HeapTuple schema = SearchSysCache1(NAMESPACENAME, CStringGetDatum(name));
	Oid owner;

	if (!HeapTupleIsValid(schema))
		return InvalidOid;
	owner = ((Form_pg_namespace) GETSTRUCT(schema))->nspowner;
	ReleaseSysCache(schema);
	return owner;
}

/* The superuser who installed the extension, and so created its private schema. */
Oid
metacan_extension_owner(void)
{
	Oid owner = schema_owner("metacan_internal");

	if (!OidIsValid(owner))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_SCHEMA),
						errmsg("schema \"metacan_internal\" does not exist")));
	return owner;
}

/*
 * The role that owns the store, or InvalidOid if there is no store.  Any role that may create a
 * schema can call it metacan_store, but only setup() can make the public views.
 */
Oid
metacan_store_owner(void)
{
	if (!OidIsValid(get_relname_relid("works", get_namespace_oid("metacan", false))))
		return InvalidOid;
	return schema_owner("metacan_store");
}

/*
 * Wait for any other setup(), or any other registration that has no store to lock.  A role cannot
 * take a lock of this strength by planning a statement that it has no right to run.
 */
void
metacan_lock_registry(void)
{
	(void) RangeVarGetRelid(makeRangeVar("metacan_internal", "registered_releases", -1),
							ShareUpdateExclusiveLock, false);
}

bool
metacan_owns_database(void)
{
	return has_privs_of_role(GetUserId(), ROLE_PG_DATABASE_OWNER);
}

static void
set_for_now(const char *setting, const char *value)
{
	(void) set_config_option(setting, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

/* How many objects of any kind the session's temporary schema holds. */
static int
count_temporary_objects(void)
{
	Relation dependencies = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	Oid schema;
	Oid toast_schema;
	int count = 0;

	GetTempNamespaceState(&schema, &toast_schema);
	ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(NamespaceRelationId));
	ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(schema));
	scan = systable_beginscan(dependencies, DependReferenceIndexId, true, NULL, 2, keys);
	while (HeapTupleIsValid(systable_getnext(scan)))
		count++;
	systable_endscan(scan);
	table_close(dependencies, AccessShareLock);
	return count;
}

Oid metacan_acting_role = InvalidOid;

/*
 * Run a statement as another role.  The parameter, unless NULL, is its $1.
 *
 * SET ROLE would not do, since the role's own code could RESET it.  This is how REFRESH and ANALYZE
 * run an owner's code: it cannot change role, and cannot leave behind a setting, a temporary object
 * or a deferred trigger that would later act with the caller's rights.  After an error, the abort
 * of the transaction restores the role and the settings.
 */
void
metacan_run_as(Oid role, const char *statement, const char *parameter)
{
	Oid type = TEXTOID;
	Datum value = parameter != NULL ? CStringGetTextDatum(parameter) : (Datum) 0;
	int temporary_objects = count_temporary_objects();
	Oid earlier_role = metacan_acting_role;
	Oid caller;
	int context;
	int settings;

	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(role,
						   context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
	settings = NewGUCNestLevel();
	set_for_now("search_path", "pg_catalog, pg_temp");
	set_for_now("standard_conforming_strings", "on");

	PG_TRY();
	{
		metacan_acting_role = role;
		SPI_connect();
		if (SPI_execute_with_args(statement, parameter != NULL, &type, &value, NULL, false, 0) < 0)
			elog(ERROR, "could not run \"%s\"", statement);
		SPI_finish();
	}
	PG_FINALLY();
	{
		metacan_acting_role = earlier_role;
	}
	PG_END_TRY();

	/* PostgreSQL forbids temporary tables here, but a temporary type can hide a built-in too. */
	if (count_temporary_objects() > temporary_objects)
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("code of role \"%s\" tried to leave a temporary object in this session",
						GetUserNameFromId(role, false))));
	AtEOXact_GUC(false, settings);
	SetUserIdAndSecContext(caller, context);
}
