/* The policy of a prediction's release.  These functions keep their cache in fn_extra. */
#ifndef METACAN_POLICIES_H
#define METACAN_POLICIES_H

#include "fmgr.h"

#include "core/prediction/policy.h"

extern const McPolicy *metacan_registered_policy(FunctionCallInfo fcinfo, const char *name);

/* The policy of a prediction's release, or NULL if that is unknown. */
static inline const McPolicy *
metacan_policy_for(FunctionCallInfo fcinfo, const McPrediction *prediction)
{
	const McPolicy *policy = mc_built_in_policy(prediction);

	return policy != NULL ? policy : metacan_registered_policy(fcinfo, prediction->names);
}

#endif
