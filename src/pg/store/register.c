/* register_release(), which like setup() runs each step as the role that the step belongs to. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "pg/store/roles.h"

PG_FUNCTION_INFO_V1(metacan_register_release);

/* The store's owner, or InvalidOid; an error unless the caller may register a release. */
static Oid
check_registrar(void)
{
	Oid owner = metacan_store_owner();

	if (!(OidIsValid(owner) ? has_privs_of_role(GetUserId(), owner) : metacan_owns_database()))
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
		metacan_lock_registry();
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
