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

/* Try a policy on the stored predictions, add it, have the store rank them, and return its name. */
Datum
metacan_register_release(PG_FUNCTION_ARGS)
{
	Jsonb *definition = PG_GETARG_JSONB_P(0);
	const char *json = JsonbToCString(NULL, &definition->root, (int) VARSIZE(definition));
	const char *replace = PG_NARGS() > 1 && PG_GETARG_BOOL(1) ? "true" : "false";
	Oid owner = check_registrar();
	JsonbValue *member;
	char *release;

	if (!OidIsValid(owner))
	{
		metacan_lock_registry();
		owner = check_registrar();
	}
	if (OidIsValid(owner))
	{
		metacan_run_as(owner, "SELECT metacan_store.begin_write(alone => true)", NULL);
		metacan_run_as(owner, psprintf("SELECT metacan_store.try_release($1::jsonb, %s)", replace),
					   json);
	}

	/* This refuses any definition that lacks the name which is read below. */
	metacan_run_as(metacan_extension_owner(),
				   psprintf("SELECT metacan_internal.add_policy($1::jsonb, %s)", replace), json);
	member = getKeyJsonValueFromContainer(&definition->root, "model_version",
										  strlen("model_version"), NULL);
	release = pnstrdup(member->val.string.val, member->val.string.len);

	if (OidIsValid(owner))
		metacan_run_as(owner, "SELECT metacan_store.rescore($1)", release);
	return CStringGetTextDatum(release);
}
