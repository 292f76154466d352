/*
 * setup() and register_release(): the two routines of the extension that reach into the store.
 *
 * A superuser may call them, and the store's owner may be any role.  So they only decide who is
 * allowed, and then run each step as the role that it belongs to.  sql/store/setup.sql has the
 * steps.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "pg/store/roles.h"

PG_FUNCTION_INFO_V1(metacan_setup);
PG_FUNCTION_INFO_V1(metacan_register_release);

/* Before PostgreSQL 16, every member of a role can become it. */
#if PG_VERSION_NUM < 160000
#define member_can_set_role is_member_of_role
#endif

/*
 * Wait for any other setup(), or any other registration that has no store to lock.  A role cannot
 * take a lock of this strength by planning a statement that it has no right to run.
 */
static void
lock_registry(void)
{
	(void) RangeVarGetRelid(makeRangeVar("metacan_internal", "registered_releases", -1),
							ShareUpdateExclusiveLock, false);
}

static bool
owns_database(void)
{
	return has_privs_of_role(GetUserId(), ROLE_PG_DATABASE_OWNER);
}

/* The role that setup() is to work for: the present owner, or else the one that was asked for. */
static Oid
owner_to_be(Oid requested)
{
	Oid existing = metacan_store_owner();
	Oid owner = OidIsValid(existing) ? existing : requested;
	char *name = GetUserNameFromId(owner, false);

	if (!member_can_set_role(GetUserId(), owner) || !(OidIsValid(existing) || owns_database()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied to set up the store for role \"%s\"", name),
						errhint("Have a superuser run CALL metacan.setup(owner => %s).",
								quote_literal_cstr(name))));

	/* The argument's default is the caller, which therefore stands for "whoever owns it". */
	if (requested != owner && requested != GetUserId())
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
						errmsg("the store already exists, and belongs to role \"%s\"", name),
						errhint("REASSIGN OWNED gives it a new owner.")));
	return owner;
}

/* Create the store, or bring it up to date. */
Datum
metacan_setup(PG_FUNCTION_ARGS)
{
	Oid installer = metacan_extension_owner();
	Oid requested;
	Oid owner;

	if (PG_ARGISNULL(0))
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("the owner must not be NULL")));
	requested = get_role_oid(NameStr(*PG_GETARG_NAME(0)), false);

	/* A stranger is refused before it can hold the lock, and a store may appear during the wait. */
	(void) owner_to_be(requested);
	lock_registry();
	owner = owner_to_be(requested);

	metacan_run_as(installer, "SELECT metacan_internal.lend_schemas($1)",
				   GetUserNameFromId(owner, false));
	metacan_run_as(owner, "SELECT metacan_internal.build_store()", NULL);
	metacan_run_as(installer,
				   "SELECT metacan_internal.close_schemas(), metacan_internal.refuse_impostors()",
				   NULL);
	PG_RETURN_VOID();
}

/* The store's owner, or InvalidOid; an error unless the caller may register a release. */
static Oid
check_registrar(void)
{
	Oid owner = metacan_store_owner();

	if (!(OidIsValid(owner) ? has_privs_of_role(GetUserId(), owner) : owns_database()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied to register a release"),
						errhint("The owner of the store may register one.")));
	return owner;
}

/* Add the policy of a release, have the store rank its works, and return its name. */
Datum
metacan_register_release(PG_FUNCTION_ARGS)
{
	Jsonb *definition = PG_GETARG_JSONB_P(0);
	Oid owner = check_registrar();
	JsonbValue *member;
	char *release;

	if (!OidIsValid(owner))
	{
		lock_registry();
		owner = check_registrar();
	}
	if (OidIsValid(owner))
		metacan_run_as(owner, "SELECT metacan_store.begin_write(alone => true)", NULL);

	/* This refuses any definition that lacks the name which is read below. */
	metacan_run_as(metacan_extension_owner(), "SELECT metacan_internal.add_policy($1::jsonb)",
				   JsonbToCString(NULL, &definition->root, (int) VARSIZE(definition)));
	member = getKeyJsonValueFromContainer(&definition->root, "model_version",
										  strlen("model_version"), NULL);
	release = pnstrdup(member->val.string.val, member->val.string.len);

	if (OidIsValid(owner))
		metacan_run_as(owner, "SELECT metacan_store.rescore($1)", release);
	return CStringGetTextDatum(release);
}
