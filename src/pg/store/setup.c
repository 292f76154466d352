/*
 * setup().  A superuser may call it, and the store's owner may be any role.  So it only decides who
 * is allowed, and then runs each step of sql/store/setup.sql as the role that the step belongs to.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "pg/store/roles.h"

PG_FUNCTION_INFO_V1(metacan_setup);

/* Before PostgreSQL 16, every member of a role can become it. */
#if PG_VERSION_NUM < 160000
#define member_can_set_role is_member_of_role
#endif

/* The role that setup() is to work for: the present owner, or else the one that was asked for. */
static Oid
owner_to_be(Oid requested)
{
	Oid existing = metacan_store_owner();
	Oid owner = OidIsValid(existing) ? existing : requested;
	char *name = GetUserNameFromId(owner, false);

	if (!member_can_set_role(GetUserId(), owner) ||
		!(OidIsValid(existing) || metacan_owns_database()))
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
	metacan_lock_registry();
	owner = owner_to_be(requested);

	metacan_run_as(installer, "SELECT metacan_internal.lend_schemas($1)",
				   GetUserNameFromId(owner, false));
	metacan_run_as(owner, "SELECT metacan_internal.build_store()", NULL);
	metacan_run_as(installer,
				   "SELECT metacan_internal.close_schemas(), metacan_internal.refuse_impostors()",
				   NULL);
	PG_RETURN_VOID();
}
