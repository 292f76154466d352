/*
 * The state of the agreement aggregates, and what parallel plans need of it.
 *
 * It holds only whole numbers and is sorted before use, so a result does not depend on the order
 * of the rows or on how they were shared among workers.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "common/int.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "pg/aggregates/contingency.h"

/* These three keep the names under which the catalog of version 1.0 refers to them. */
PG_FUNCTION_INFO_V1(metacan_tally_combine);
PG_FUNCTION_INFO_V1(metacan_tally_serialize);
PG_FUNCTION_INFO_V1(metacan_tally_deserialize);

/* Small, as a query may have very many groups of two labels each. */
#define INITIAL_ENTRIES 4

typedef struct Spelling
{
	const char *bytes;
	int length;
} Spelling;

typedef struct Label
{
	Spelling spelling;
	int32 number; /* in order of arrival */
	char status;
} Label;

typedef struct Cell
{
	McCell cell; /* keyed by its row and column */
	char status;
} Cell;

/* Order labels by their bytes, whatever the collation. */
static int
compare_spellings(Spelling a, Spelling b)
{
	int order = memcmp(a.bytes, b.bytes, Min(a.length, b.length));

	return order != 0 ? order : a.length - b.length;
}

#define SH_PREFIX labels
#define SH_ELEMENT_TYPE Label
#define SH_KEY_TYPE Spelling
#define SH_KEY spelling
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key).bytes, (key).length)
#define SH_EQUAL(table, a, b) (compare_spellings(a, b) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

#define SH_PREFIX cells
#define SH_ELEMENT_TYPE Cell
#define SH_KEY_TYPE McCell
#define SH_KEY cell
#define SH_HASH_KEY(table, key)                                                                    \
	murmurhash32((uint32) (key).column *CONTINGENCY_MAX_LABELS + (key).row)
#define SH_EQUAL(table, a, b) ((a).row == (b).row && (a).column == (b).column)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* An empty contingency table that lives in the given context. */
static Contingency *
contingency_create(MemoryContext context, ContingencyKind kind)
{
	Contingency *contingency = MemoryContextAllocZero(context, sizeof(Contingency));

	contingency->kind = kind;
	contingency->labels = labels_create(context, INITIAL_ENTRIES, NULL);
	contingency->cells = cells_create(context, INITIAL_ENTRIES, NULL);
	if (kind == CONTINGENCY_BOOLEAN_PAIRS)
	{
		contingency_label(contingency, "f", 1);
		contingency_label(contingency, "t", 1);
	}
	return contingency;
}

/* The state in the first argument, made now if this is the group's first row. */
Contingency *
contingency_for_transition(FunctionCallInfo fcinfo, ContingencyKind kind)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "aggregate support function called in non-aggregate context");
	return PG_ARGISNULL(0) ? contingency_create(context, kind)
						   : (Contingency *) PG_GETARG_POINTER(0);
}

/* The number of a label, which is entered if it is new. */
int32
contingency_label(Contingency *contingency, const char *bytes, int length)
{
	bool found;
	Label *label = labels_insert(contingency->labels, (Spelling){bytes, length}, &found);

	if (found)
		return label->number;
	if (contingency->labels->members > CONTINGENCY_MAX_LABELS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("more than %d distinct labels in one group", CONTINGENCY_MAX_LABELS),
				errhint("Pass the labels that the raters gave, not an identifier or free text."));
	label->spelling.bytes =
		memcpy(MemoryContextAlloc(contingency->labels->ctx, length), bytes, length);
	label->number = (int32) contingency->labels->members - 1;
	return label->number;
}

/* Add to the counts of one cell. */
void
contingency_add(Contingency *contingency, McCell cell)
{
	bool found;
	McCell *stored = &cells_insert(contingency->cells, cell, &found)->cell;

	CHECK_FOR_INTERRUPTS();
	contingency->total += cell.count;
	if (contingency->total > CONTINGENCY_MAX_COUNT ||
		(found && pg_add_s64_overflow(stored->matches, cell.matches, &stored->matches)))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("counts of one group add up to more than %lld",
					   (long long) CONTINGENCY_MAX_COUNT));
	if (found)
		stored->count += cell.count;
}

/* Record the number of classes, on which all rows of a group must agree. */
void
contingency_declare_classes(Contingency *contingency, int32 classes)
{
	if (contingency->classes != 0 && contingency->classes != classes)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("classes must be the same in all rows of a group"),
				errdetail("Found %d and %d.", Min(contingency->classes, classes),
						  Max(contingency->classes, classes)));
	contingency->classes = classes;
}

/* qsort comparator for labels. */
static int
compare_labels(const void *a, const void *b)
{
	return compare_spellings(((const Label *) a)->spelling, ((const Label *) b)->spelling);
}

/* qsort comparator for cells; a table can be large, so the sort can be cancelled. */
static int
compare_cells(const void *a, const void *b)
{
	const McCell *left = a;
	const McCell *right = b;

	CHECK_FOR_INTERRUPTS();
	return left->row != right->row ? left->row - right->row : left->column - right->column;
}

/* A copy of the labels, in the order of their bytes. */
static Label *
sorted_labels(const Contingency *contingency)
{
	Label *sorted = palloc(contingency->labels->members * sizeof(Label));
	labels_iterator iterator;

	labels_start_iterate(contingency->labels, &iterator);
	for (uint32 i = 0; i < contingency->labels->members; i++)
		sorted[i] = *labels_iterate(contingency->labels, &iterator);
	qsort(sorted, contingency->labels->members, sizeof(Label), compare_labels);
	return sorted;
}

/* The same cell under another numbering of the labels. */
static McCell
renumber(McCell cell, const int32 *numbers, ContingencyKind kind)
{
	cell.row = numbers[cell.row];
	if (kind != CONTINGENCY_RATINGS)
		cell.column = numbers[cell.column];
	return cell;
}

/* A copy of the counts, with labels numbered as sorted_labels() orders them. */
McTable
contingency_table(const Contingency *contingency)
{
	int n_labels = (int) contingency->labels->members;
	size_t n_cells = contingency->cells->members;
	const Label *labels = sorted_labels(contingency);
	int32 *ranks = palloc(n_labels * sizeof(int32));
	McCell *cells = palloc_extended(n_cells * sizeof(McCell), MCXT_ALLOC_HUGE);
	cells_iterator iterator;

	for (int k = 0; k < n_labels; k++)
		ranks[labels[k].number] = k;
	cells_start_iterate(contingency->cells, &iterator);
	for (size_t i = 0; i < n_cells; i++)
		cells[i] =
			renumber(cells_iterate(contingency->cells, &iterator)->cell, ranks, contingency->kind);
	qsort(cells, n_cells, sizeof(McCell), compare_cells);
	return (McTable){cells, n_cells, n_labels, palloc0(n_labels * sizeof(McMargin))};
}

/* Add the second state to the first.  Either is NULL if its worker saw no row. */
Datum
metacan_tally_combine(PG_FUNCTION_ARGS)
{
	const Contingency *other;
	const Label *labels;
	Contingency *contingency;
	McTable table;
	int32 *numbers;

	if (PG_ARGISNULL(1))
	{
		fcinfo->isnull = PG_ARGISNULL(0);
		return PG_GETARG_DATUM(0);
	}
	other = (const Contingency *) PG_GETARG_POINTER(1);
	contingency = contingency_for_transition(fcinfo, other->kind);
	if (other->classes != 0)
		contingency_declare_classes(contingency, other->classes);

	labels = sorted_labels(other);
	table = contingency_table(other);
	numbers = palloc(table.n_labels * sizeof(int32));
	for (int k = 0; k < table.n_labels; k++)
		numbers[k] =
			contingency_label(contingency, labels[k].spelling.bytes, labels[k].spelling.length);
	for (size_t i = 0; i < table.n_cells; i++)
		contingency_add(contingency, renumber(table.cells[i], numbers, contingency->kind));
	PG_RETURN_POINTER(contingency);
}

/* Flatten a state.  It goes only to another process of this server, so cells go as they are. */
Datum
metacan_tally_serialize(PG_FUNCTION_ARGS)
{
	const Contingency *contingency = (const Contingency *) PG_GETARG_POINTER(0);
	const Label *labels = sorted_labels(contingency);
	McTable table = contingency_table(contingency);
	StringInfoData buffer;

	pq_begintypsend(&buffer);
	pq_sendint32(&buffer, contingency->kind);
	pq_sendint32(&buffer, contingency->classes);
	pq_sendint32(&buffer, table.n_labels);
	for (int k = 0; k < table.n_labels; k++)
	{
		pq_sendint32(&buffer, labels[k].spelling.length);
		pq_sendbytes(&buffer, labels[k].spelling.bytes, labels[k].spelling.length);
	}
	for (size_t i = 0; i < table.n_cells; i++)
		pq_sendbytes(&buffer, (const char *) &table.cells[i], sizeof(McCell));
	PG_RETURN_BYTEA_P(pq_endtypsend(&buffer));
}

/* Rebuild a flattened state.  Its labels are sorted, so each gets back the number it had. */
Datum
metacan_tally_deserialize(PG_FUNCTION_ARGS)
{
	bytea *flat = PG_GETARG_BYTEA_PP(0);
	StringInfoData buffer = {.data = VARDATA_ANY(flat), .len = (int) VARSIZE_ANY_EXHDR(flat)};
	Contingency *contingency =
		contingency_create(CurrentMemoryContext, (ContingencyKind) pq_getmsgint(&buffer, 4));

	contingency->classes = (int32) pq_getmsgint(&buffer, 4);
	for (uint32 left = pq_getmsgint(&buffer, 4); left > 0; left--)
	{
		int length = (int) pq_getmsgint(&buffer, 4);

		contingency_label(contingency, pq_getmsgbytes(&buffer, length), length);
	}
	while (buffer.cursor < buffer.len)
	{
		McCell cell;

		pq_copymsgbytes(&buffer, (char *) &cell, sizeof(McCell));
		contingency_add(contingency, cell);
	}
	PG_RETURN_POINTER(contingency);
}
