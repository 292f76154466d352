#include "postgres.h"

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "pg/facts/layout.h"
#include "pg/facts/writer.h"

/* This has "COLUMN=CODE" for each dictionary and count.  Without it the facts are empty. */
#define HIGHEST_CODES "highest codes"

/* This has each FactStripe's members in turn. */
#define STRIPES "stripes"
#define STRIPE_MEMBERS ((int) (sizeof(FactStripe) / sizeof(uint32)))

static bool
has_highest_code(int column)
{
	return fact_column(column)->coding == CODING_DICTIONARY ||
		   fact_column(column)->coding == CODING_COUNT;
}

void
fact_put_layout(FunctionCallInfo fcinfo, const FactLayout *layout)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		if (has_highest_code(column))
			appendStringInfo(&text, "%s=%u%c", fact_column(column)->name, layout->highest[column],
							 '\0');
	fact_put_text(fcinfo, HIGHEST_CODES, 0, &text);
	fact_put_codes(fcinfo, STRIPES, 0, (const uint32 *) layout->stripes,
				   layout->count * STRIPE_MEMBERS);
}

/* The names come in the order of the columns, so the search goes on from the last that it found. */
static void
set_highest_code(FactLayout *layout, int *column, const char *name, uint32 code)
{
	for (int tried = 0; tried < FACT_STORED_COLUMNS; tried++)
	{
		*column = (*column + 1) % FACT_STORED_COLUMNS;
		if (has_highest_code(*column) && strcmp(fact_column(*column)->name, name) == 0)
		{
			layout->highest[*column] = Min(code, PG_INT32_MAX - 1);
			return;
		}
	}
}

static void
read_highest_codes(struct varlena *data, FactLayout *layout)
{
	McChunk chunk = fact_read_header(data, HIGHEST_CODES, 0);
	char *entry = VARDATA(data) + MC_CHUNK_HEADER;
	const char *end = entry + chunk.count;
	int column = 0;

	if (chunk.bits != 8 || chunk.count == 0 || end[-1] != '\0')
		fact_damaged(HIGHEST_CODES, 0, &(McError){.message = "it is not text"});
	for (; entry < end; entry += strlen(entry) + 1)
	{
		const char *name = strsep(&entry, "=");

		if (entry == NULL)
			fact_damaged(HIGHEST_CODES, 0, &(McError){.message = "it lacks a code"});
		set_highest_code(layout, &column, name, strtoul(entry, NULL, 10));
	}
}

/*
 * Version 1.1 had one list: the highest code of each of its columns, and then the rows of each
 * stripe at each grain.  A restore of its dump fills users' materialised views from those facts.
 */
static void
read_layout_of_1_1(const struct varlena *data, FactLayout *layout)
{
	/* clang-format off */
	static const char *const names[] = {
		[1] = "year", "field", "lang", "type", "venue", "topic", "cited_by",
		[15] = "conflicts", [17] = "top_head", "model_version", "prediction_status",
		[64] = "domain_codex", "domain_gemma", "domain_candidate", "domain_consensus",
		"study_design_codex", "study_design_gemma", "study_design_candidate", "study_design_consensus",
		"genre_codex", "genre_gemma", "genre_candidate", "genre_consensus", "category",
		[78] = "status", [80] = "institution", "institution_count", "funder", "funder_count"};
	/* clang-format on */
	int count;
	int column = 0;
	const uint32 *numbers = fact_read_list(data, "layout", 0, &count);

	if (count < lengthof(names))
		fact_damaged("layout", 0, &(McError){.message = "it does not list the columns"});
	for (int i = 0; i < lengthof(names); i++, numbers++)
		if (names[i] != NULL)
			set_highest_code(layout, &column, names[i], *numbers);
	layout->count = (count - (int) lengthof(names)) / FACT_GRAINS;
	layout->stripes = palloc0(layout->count * sizeof(FactStripe));
	for (int i = 0; i < layout->count; i++, numbers += FACT_GRAINS)
	{
		layout->stripes[i].number = i;
		memcpy(layout->stripes[i].rows, numbers, sizeof(layout->stripes[i].rows));
	}
}

static void
check_stripes(const FactLayout *layout)
{
	for (int grain = 0; grain < FACT_GRAINS; grain++)
	{
		uint64 total = 0;

		for (int i = 0; i < layout->count; i++)
		{
			const FactStripe *stripe = &layout->stripes[i];

			total += stripe->rows[grain];
			if (stripe->rows[GRAIN_WORK] == 0 || stripe->rows[GRAIN_WORK] > MC_MAX_STRIPE_WORKS ||
				stripe->rows[grain] > MC_MAX_STRIPE_ROWS || total > PG_INT32_MAX ||
				stripe->dead[grain] > stripe->rows[grain] ||
				stripe->died[grain] > stripe->dead[grain])
				fact_damaged(STRIPES, 0,
							 &(McError){.message = "it lists a stripe of an impossible size"});
		}
	}
}

/* Fill in a layout that is all zeros. */
void
fact_read_layout(const FactChunks *chunks, FactLayout *layout)
{
	struct varlena *data;
	int numbers;

	if ((data = fact_find_chunk(chunks, HIGHEST_CODES, 0, true)) != NULL)
	{
		read_highest_codes(data, layout);
		layout->stripes = (FactStripe *) fact_read_list(fact_fetch(chunks, STRIPES, 0, true),
														STRIPES, 0, &numbers);
		if (numbers % STRIPE_MEMBERS != 0)
			fact_damaged(STRIPES, 0, &(McError){.message = "it ends within a stripe"});
		layout->count = numbers / STRIPE_MEMBERS;
	}
	else if ((data = fact_find_chunk(chunks, "layout", 0, true)) != NULL)
		read_layout_of_1_1(data, layout);
	check_stripes(layout);
}
