/*
 * Creates several indexes side by side, within one transaction.
 *
 * PostgreSQL builds a GIN index in a single process until version 18, and another session could not
 * see the rows of a load that has yet to commit.  So, as a parallel VACUUM does, we hand each whole
 * index to the leader or to a parallel worker.  The leader alone writes to the catalogs: it defines
 * the indexes beforehand, without building them, as ALTER TABLE does.
 */
#include "postgres.h"

#include <unistd.h>

#include "access/amapi.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/parallel.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/index.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "parser/parse_utilcmd.h"
#include "parser/parser.h"
#include "tcop/utility.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/evtcache.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/syscache.h"

PG_FUNCTION_INFO_V1(metacan_create_indexes);
extern PGDLLEXPORT void metacan_index_worker(dsm_segment *segment, shm_toc *contents);

#define QUEUE_KEY 1
#define LEAST_MAINTENANCE_KB 1024

typedef struct Build
{
	Oid table;
	Oid index;
	bool has_broken_hot_chain; /* reported by whoever builds it */
} Build;

/* It lies in shared memory, and each process takes the next build until none is left. */
typedef struct Queue
{
	pg_atomic_uint32 next;
	uint32 count;
	Build builds[FLEXIBLE_ARRAY_MEMBER];
} Queue;

/* Enter an index in the catalogs, with the checks of CREATE INDEX, but leave its file empty. */
static Build
define_index(const char *definition)
{
	List *statements = raw_parser(definition, RAW_PARSE_DEFAULT);
	Node *only = list_length(statements) == 1 ? linitial_node(RawStmt, statements)->stmt : NULL;
	IndexStmt *statement = only != NULL && IsA(only, IndexStmt) ? (IndexStmt *) only : NULL;
	Build build = {0};

	if (statement == NULL || statement->concurrent || statement->if_not_exists)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("each definition must be one plain CREATE INDEX"));

	/* Any role may call us, and must not get past a trigger that logs or forbids its commands. */
	if (EventCacheLookup(EVT_DDLCommandStart) != NIL || EventCacheLookup(EVT_DDLCommandEnd) != NIL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot create indexes side by side in a database with event triggers"),
				errhint("Run each CREATE INDEX by itself."));
	build.table = RangeVarGetRelidExtended(statement->relation, ShareLock, 0,
										   RangeVarCallbackOwnsRelation, NULL);
	if (get_rel_relkind(build.table) != RELKIND_RELATION)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not an ordinary table", statement->relation->relname));

	statement = transformIndexStmt(build.table, statement, definition);
	build.index = DefineIndex(build.table, statement, InvalidOid, InvalidOid, InvalidOid,
#if PG_VERSION_NUM >= 160000
							  -1,
#endif
							  false /* is_alter_table */, true /* check_rights */,
							  true /* check_not_in_use */, true /* skip_build */, true /* quiet */)
					  .objectId;
	CommandCounterIncrement();
	return build;
}

/*
 * The number of workers that PostgreSQL would give an index; or 0, having built it in the usual
 * way. That way is for an index that needs an init fork, or whose method may start workers of its
 * own.
 */
static int
plan_or_build(Build build)
{
	Relation table = table_open(build.table, NoLock);
	Relation index = index_open(build.index, NoLock);
	Oid method = index->rd_rel->relam;
	int workers = 0;

	if (RelationIsPermanent(table) &&
		(method == BTREE_AM_OID || method == GIN_AM_OID || method == HASH_AM_OID))
		workers = plan_create_index_workers(build.table, build.index);
	if (workers == 0)
		index_build(table, index, BuildIndexInfo(index), false, false);
	index_close(index, NoLock);
	table_close(table, NoLock);
	return workers;
}

/* The part of index_build() that touches no catalog.  Expressions run as the table's owner. */
static void
fill_index(Build *build)
{
	Relation table = table_open(build->table, ShareLock);
	Relation index = index_open(build->index, AccessExclusiveLock);
	int settings = NewGUCNestLevel();
	IndexInfo *info;
	Oid user;
	int restrictions;

	GetUserIdAndSecContext(&user, &restrictions);
	SetUserIdAndSecContext(table->rd_rel->relowner, restrictions | SECURITY_RESTRICTED_OPERATION);
#if PG_VERSION_NUM >= 170000
	RestrictSearchPath();
#endif
	info = BuildIndexInfo(index);
	index->rd_indam->ambuild(table, index, info);
	build->has_broken_hot_chain = info->ii_BrokenHotChain;
	AtEOXact_GUC(false, settings);
	SetUserIdAndSecContext(user, restrictions);

	index_close(index, NoLock);
	table_close(table, NoLock);
}

static void
work_through(Queue *queue)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan index build", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	for (uint32 next; (next = pg_atomic_fetch_add_u32(&queue->next, 1)) < queue->count;)
	{
		fill_index(&queue->builds[next]);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* Where a parallel worker starts. */
void
metacan_index_worker(dsm_segment *segment, shm_toc *contents)
{
	work_through(shm_toc_lookup(contents, QUEUE_KEY, false));
}

/* The processes share maintenance_work_mem.  If no worker can start, the leader does it all. */
static void
fill_indexes(Build *builds, int count, int workers)
{
	size_t size = offsetof(Queue, builds) + count * sizeof(Build);
	int share = Max(maintenance_work_mem / (workers + 1), LEAST_MAINTENANCE_KB);
	int settings = NewGUCNestLevel();
	ParallelContext *parallel;
	Queue *queue;

	set_config_option("maintenance_work_mem", psprintf("%d", share), PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	EnterParallelMode();
	parallel = CreateParallelContext("metacan", "metacan_index_worker", workers);
	shm_toc_estimate_chunk(&parallel->estimator, size);
	shm_toc_estimate_keys(&parallel->estimator, 1);
	InitializeParallelDSM(parallel);

	queue = shm_toc_allocate(parallel->toc, size);
	pg_atomic_init_u32(&queue->next, 0);
	queue->count = count;
	memcpy(queue->builds, builds, count * sizeof(Build));
	shm_toc_insert(parallel->toc, QUEUE_KEY, queue);

	LaunchParallelWorkers(parallel);
	ereport(DEBUG1, errmsg_internal("building %d indexes with %d parallel workers", count,
									parallel->nworkers_launched));
	work_through(queue);
	WaitForParallelWorkersToFinish(parallel);
	memcpy(builds, queue->builds, count * sizeof(Build));
	DestroyParallelContext(parallel);
	ExitParallelMode();
	AtEOXact_GUC(false, settings);
}

/* Keep older snapshots from an index that lacks their versions of some rows; see README.HOT. */
static void
hide_from_older_snapshots(Oid index)
{
	Relation catalog = table_open(IndexRelationId, RowExclusiveLock);
	HeapTuple row = SearchSysCacheCopy1(INDEXRELID, ObjectIdGetDatum(index));

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for index %u", index);
	((Form_pg_index) GETSTRUCT(row))->indcheckxmin = true;
	CatalogTupleUpdate(catalog, &row->t_self, row);
	table_close(catalog, RowExclusiveLock);
}

/* Run some CREATE INDEX commands.  The builds begin in order, so the longest should be first. */
Datum
metacan_create_indexes(PG_FUNCTION_ARGS)
{
	Datum *definitions;
	Build *builds;
	int count;
	int unbuilt = 0;
	int workers = 0;

	PreventCommandIfReadOnly("CREATE INDEX");
	PreventCommandIfParallelMode("CREATE INDEX");
	deconstruct_array(PG_GETARG_ARRAYTYPE_P(0), TEXTOID, -1, false, TYPALIGN_INT, &definitions,
					  NULL, &count);
	builds = palloc(count * sizeof(Build));
	for (int i = 0; i < count; i++)
	{
		Build build = define_index(TextDatumGetCString(definitions[i]));
		int planned = plan_or_build(build);

		if (planned > 0)
			builds[unbuilt++] = build;
		workers = Max(workers, planned);
	}

	/* With more processes than cores, the longest build would lose time to the short ones. */
	workers = Min(workers, Max(1, (int) sysconf(_SC_NPROCESSORS_ONLN) - 1));
	if (unbuilt > 0)
		fill_indexes(builds, unbuilt, Min(workers, unbuilt - 1));
	for (int i = 0; i < unbuilt; i++)
		if (builds[i].has_broken_hot_chain)
			hide_from_older_snapshots(builds[i].index);
	PG_RETURN_VOID();
}
