/* metacan-generate: seeded synthetic MétaCan records, for the tests, the demo and the benchmark. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "generator/shapes.h"

#define EXIT_USAGE 2
#define FLUSH_AT 65536
#define MAX_MODEL_VERSION 1000

static const char help[] =
	"metacan-generate writes synthetic MétaCan records to standard output.\n"
	"\n"
	"Usage:\n"
	"  metacan-generate [OPTION]...\n"
	"\n"
	"Options:\n"
	"  --works N             how many works to write (default 1000)\n"
	"  --first K             start at work K, counting from 0 (default 0)\n"
	"  --seed S              seed of everything but the ids (default 1)\n"
	"  --release NAME        hybrid (default), quota, v1 or v2\n"
	"  --model-version NAME  give the release this model_version\n"
	"  --shape NAME          single (JSON Lines, default), cohort, export, works-page,\n"
	"                        csv or csv27\n"
	"  --truth               add \"synthetic_votes\", the votes that were drawn\n"
	"  --gaps                leave some works without a prediction, baseline scores\n"
	"                        or a title\n"
	"  --help                show this help, then exit\n"
	"\n"
	"A work depends only on the seed and its place, so ranges overlap exactly. Its\n"
	"metadata is the same in every release and shape, and its id under every seed.\n";

typedef struct Options
{
	uint64_t works;
	uint64_t first;
	uint64_t seed;
	const Release *release;
	const char *model_version;
	const Shape *shape;
	bool truth;
	bool gaps;
} Options;

/* Report a mistake on the command line, unless getopt has, and exit. */
static _Noreturn void
usage_error(const char *problem, const char *argument)
{
	if (problem != NULL)
		(void) fprintf(stderr, "metacan-generate: %s: \"%s\"\n", problem, argument);
	(void) fputs("Try \"metacan-generate --help\" for more information.\n", stderr);
	exit(EXIT_USAGE);
}

/* The whole number that an argument spells. */
static uint64_t
parse_number(const char *argument, uint64_t limit)
{
	char *end;
	uint64_t number;

	errno = 0;
	number = strtoull(argument, &end, 10);
	if (*argument < '0' || *argument > '9' || *end != '\0')
		usage_error("not a whole number", argument);
	if (errno != 0 || number > limit)
		usage_error("number is too large", argument);
	return number;
}

/* The release that an argument names. */
static const Release *
parse_release(const char *argument)
{
	for (int i = 0; i < RELEASES; i++)
		if (strcmp(releases[i].option, argument) == 0)
			return &releases[i];
	usage_error("unknown release", argument);
}

/* A model version that the writers have room for and can quote. */
static const char *
parse_model_version(const char *argument)
{
	for (const char *next = argument; *next != '\0'; next++)
		if ((unsigned char) *next < ' ' || next - argument >= MAX_MODEL_VERSION)
			usage_error("model version is over 1000 bytes or has a control character", argument);
	return argument;
}

/* Read the command line. */
static Options
parse_options(int argc, char **argv)
{
	static const struct option known[] = {{"works", required_argument, NULL, 'w'},
										  {"first", required_argument, NULL, 'f'},
										  {"seed", required_argument, NULL, 's'},
										  {"release", required_argument, NULL, 'r'},
										  {"model-version", required_argument, NULL, 'm'},
										  {"shape", required_argument, NULL, 'p'},
										  {"truth", no_argument, NULL, 't'},
										  {"gaps", no_argument, NULL, 'g'},
										  {"help", no_argument, NULL, 'h'},
										  {NULL, 0, NULL, 0}};
	Options options = {.works = 1000,
					   .seed = 1,
					   .release = &releases[RELEASE_HYBRID],
					   .shape = shape_named("single")};
	int option;

	while ((option = getopt_long(argc, argv, "", known, NULL)) != -1)
	{
		switch (option)
		{
			case 'w':
				options.works = parse_number(optarg, MAX_WORKS / 2);
				break;
			case 'f':
				options.first = parse_number(optarg, MAX_WORKS / 2);
				break;
			case 's':
				options.seed = parse_number(optarg, UINT64_MAX);
				break;
			case 'r':
				options.release = parse_release(optarg);
				break;
			case 'm':
				options.model_version = parse_model_version(optarg);
				break;
			case 'p':
				options.shape = shape_named(optarg);
				if (options.shape == NULL)
					usage_error("unknown shape", optarg);
				break;
			case 't':
				options.truth = true;
				break;
			case 'g':
				options.gaps = true;
				break;
			case 'h':
				exit(fputs(help, stdout) == EOF ? EXIT_FAILURE : EXIT_SUCCESS);
			default:
				usage_error(NULL, NULL);
		}
	}
	if (optind < argc)
		usage_error("unexpected argument", argv[optind]);
	return options;
}

/* Send the buffer to standard output, and empty it. */
static void
flush(Output *out, char *buffer)
{
	size_t length = (size_t) (out->end - buffer);

	if (fwrite(buffer, 1, length, stdout) != length)
	{
		perror("metacan-generate: could not write");
		exit(EXIT_FAILURE);
	}
	out->end = buffer;
}

/* Draw and write each work in turn. */
int
main(int argc, char **argv)
{
	static char buffer[FLUSH_AT + RECORD_ROOM];
	static Record record;
	static Prediction prediction;
	Options options = parse_options(argc, argv);
	Output out = {.end = buffer};

	(void) setvbuf(stdout, NULL, _IONBF, 0);
	write_opening(&out, options.shape, options.works, options.truth);
	for (uint64_t index = options.first; index < options.first + options.works; index++)
	{
		work_draw(&record.work, options.seed, index, options.gaps);
		annotations_draw(&record.annotations, &record.work);
		prediction_draw(&prediction, &record.work, options.release);
		if (options.model_version != NULL)
			prediction.model_version = options.model_version;
		record.prediction = record.work.has_prediction ? &prediction : NULL;
		write_record(&out, options.shape, &record, options.truth);
		if (out.end - buffer >= FLUSH_AT)
			flush(&out, buffer);
	}
	write_closing(&out, options.shape);
	flush(&out, buffer);
	return EXIT_SUCCESS;
}
