#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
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

/* The role that owns the store, or InvalidOid if there is no store. */
Oid
metacan_store_owner(void)
{
	return schema_owner("metacan_store");
}

static void
set_for_now(const char *setting, const char *value)
{
	(void) set_config_option(setting, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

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
	Oid caller;
	int context;
	int settings;

	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(role,
						   context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
	settings = NewGUCNestLevel();
	set_for_now("search_path", "pg_catalog, pg_temp");
	set_for_now("standard_conforming_strings", "on");

	SPI_connect();
	if (SPI_execute_with_args(statement, parameter != NULL, &type, &value, NULL, false, 0) < 0)
		elog(ERROR, "could not run \"%s\"", statement);
	SPI_finish();

	AtEOXact_GUC(false, settings);
	SetUserIdAndSecContext(caller, context);
}
