/* Tells a routine that runs as its owner on whose behalf it does. */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"

#include "pg/store/roles.h"

PG_FUNCTION_INFO_V1(metacan_session_role);

/*
 * The role that the session has taken, outside any routine that runs as its owner.  It is NULL
 * while REFRESH or ANALYZE runs the code of a relation's owner, since that code does not speak for
 * the session, which may be a superuser's or autovacuum's.  setup() and register_release() restrict
 * their steps in the same way, but have checked their caller, and know for whom each step speaks.
 */
Datum
metacan_session_role(PG_FUNCTION_ARGS)
{
	if (OidIsValid(metacan_acting_role))
		PG_RETURN_OID(metacan_acting_role);
	if (InSecurityRestrictedOperation())
		PG_RETURN_NULL();
	PG_RETURN_OID(GetOuterUserId());
}
