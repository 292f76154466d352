/* metacan-load: loads MétaCan downloads into the store, all or nothing. */
#include <stdlib.h>

#include "client/common/report.h"
#include "client/load/load.h"
#include "client/load/pipeline.h"

int
main(int argc, char **argv)
{
	static Options options;
	static Sources sources;
	static Load load;
	Pipeline *pipeline;
	Batch *batch;

	options = parse_options(argc, argv);
	load_connect(&load, &options);
	sources = find_sources(options.paths, options.path_count);
	if (!options.quiet)
		progress_start(sources.bytes);

	load_begin(&load, &sources);
	pipeline = pipeline_start(&sources, options.encoding, &load.policies, options.jobs);
	while ((batch = pipeline_next(pipeline)) != NULL)
	{
		load_batch(&load, batch);
		batch_free(batch);
	}
	load_commit(&load);
	return EXIT_SUCCESS;
}
