/* What users must be told about input that loads.  Each is said once for a file, or for a call. */
#ifndef MC_WARNING_H
#define MC_WARNING_H

typedef enum McWarningId
{
	MC_WARN_ONLY_ID,
	MC_WARN_ROUNDED,
	MC_WARN_NA_TITLE,
	MC_WARN_LAST_LINE,
	MC_WARN_BESIDE_RESULTS,
	MC_WARN_PART_OF_BLOB,
	MC_WARN_UNREAD,
	MC_WARN_SPOILT,
	MC_WARN_NO_DOI,
	MC_WARNINGS
} McWarningId;

#define MC_WARNING_BIT(id) (1U << (id))

typedef struct McWarning
{
	const char *message;
	const char *hint;
} McWarning;

extern const McWarning mc_warnings[MC_WARNINGS];

#endif
