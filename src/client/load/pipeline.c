#include "client/load/pipeline.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"

/* The queue holds at most this much, or else one batch, whatever the number of threads. */
#define QUEUE_SIZE ((size_t) 24 * 1024 * 1024)

/* The reader stays only a little ahead of the decoders, which leaves room for decoded batches. */
#define WAITING_PER_JOB 2

/* One reader and one server cannot keep more decoders busy, and each holds on to some memory. */
#define MOST_DECODERS 8

/* Decoding a record, and writing it, each take several times its size. */
#define HUGE_RECORD ((size_t) 2 * 1024 * 1024)

struct Pipeline
{
	const Sources *sources;
	const char *encoding;
	const Policies *policies;
	int jobs;
	pthread_t threads[MOST_DECODERS + 1];

	/* The reader's own. */
	Batch *filling;
	const Source *source;
	uint64_t bytes_read;

	pthread_mutex_t lock; /* over all that follows */
	pthread_cond_t changed;
	Batch *first;
	Batch *last;
	Batch *undecoded; /* the first that no thread has taken */
	int waiting;	  /* how many those are */
	size_t size;
	bool all_read;
	bool is_writing; /* the latest batch that pipeline_next() gave out */
};

static void
publish(Pipeline *pipeline)
{
	pthread_cond_broadcast(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);
}

static void
enqueue(Pipeline *pipeline)
{
	Batch *batch = pipeline->filling;

	pipeline->filling = NULL;
	batch->bytes_read = pipeline->bytes_read;

	pthread_mutex_lock(&pipeline->lock);
	while ((pipeline->first != NULL && pipeline->size + batch_size(batch) > QUEUE_SIZE) ||
		   pipeline->waiting >= WAITING_PER_JOB * pipeline->jobs)
		pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	*(pipeline->first == NULL ? &pipeline->first : &pipeline->last->next) = batch;
	pipeline->last = batch;
	if (pipeline->waiting++ == 0)
		pipeline->undecoded = batch;
	pipeline->size += batch_size(batch);
	publish(pipeline);
}

static void
wait_until_all_written(Pipeline *pipeline)
{
	pthread_mutex_lock(&pipeline->lock);
	while (pipeline->first != NULL || pipeline->is_writing)
		pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	pthread_mutex_unlock(&pipeline->lock);
}

static void
take_frame(void *argument, const Frame *frame)
{
	Pipeline *pipeline = argument;

	if (frame->length >= HUGE_RECORD)
		wait_until_all_written(pipeline);
	if (pipeline->filling == NULL)
		pipeline->filling = batch_new();
	batch_add(pipeline->filling, pipeline->source, frame, pipeline->policies);

	/* A fault goes at once, so that endless input past a limit is still refused. */
	if (frame->fault != NULL || batch_size(pipeline->filling) >= BATCH_SIZE)
		enqueue(pipeline);
}

static void *
read_all(void *argument)
{
	Pipeline *pipeline = argument;

	for (size_t i = 0; i < pipeline->sources->count; i++)
	{
		pipeline->source = &pipeline->sources->items[i];
		read_source(&pipeline->sources->items[i], pipeline->encoding,
					(FrameSink){take_frame, pipeline}, &pipeline->bytes_read);
	}
	if (pipeline->filling != NULL)
		enqueue(pipeline);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->all_read = true;
	publish(pipeline);
	return NULL;
}

/* The next batch to decode, or NULL when there will be no more. */
static Batch *
claim(Pipeline *pipeline)
{
	Batch *batch;

	pthread_mutex_lock(&pipeline->lock);
	while (pipeline->undecoded == NULL && !pipeline->all_read)
		pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	batch = pipeline->undecoded;
	if (batch != NULL)
	{
		pipeline->undecoded = batch->next;
		pipeline->waiting--;
	}
	publish(pipeline);
	return batch;
}

static void *
decode_all(void *argument)
{
	Pipeline *pipeline = argument;
	Batch *batch;

	while ((batch = claim(pipeline)) != NULL)
	{
		size_t size_before = batch_size(batch);

		batch_decode(batch, pipeline->policies);
		pthread_mutex_lock(&pipeline->lock);
		pipeline->size = pipeline->size - size_before + batch_size(batch);
		batch->is_decoded = true;
		publish(pipeline);
	}
	return NULL;
}

/* Start reading, and decoding on so many threads. */
Pipeline *
pipeline_start(const Sources *sources, const char *encoding, const Policies *policies, int jobs)
{
	Pipeline *pipeline = must_have(malloc(sizeof(*pipeline)));

	jobs = jobs < MOST_DECODERS ? jobs : MOST_DECODERS;
	*pipeline =
		(Pipeline){.sources = sources, .encoding = encoding, .policies = policies, .jobs = jobs};
	pthread_mutex_init(&pipeline->lock, NULL);
	pthread_cond_init(&pipeline->changed, NULL);
	for (int i = 0; i <= jobs; i++)
	{
		int failure =
			pthread_create(&pipeline->threads[i], NULL, i == 0 ? read_all : decode_all, pipeline);

		if (failure != 0)
			fatal("Try fewer --jobs.", "could not start a thread: %s", strerror(failure));
	}
	return pipeline;
}

/* Wait for the next batch in order. */
Batch *
pipeline_next(Pipeline *pipeline)
{
	Batch *batch;

	pthread_mutex_lock(&pipeline->lock);
	pipeline->is_writing = false;
	pthread_cond_broadcast(&pipeline->changed);
	while (pipeline->first != NULL ? !pipeline->first->is_decoded : !pipeline->all_read)
		pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	batch = pipeline->first;
	if (batch != NULL)
	{
		pipeline->is_writing = true;
		pipeline->first = batch->next;
		pipeline->size -= batch_size(batch);
	}
	publish(pipeline);
	if (batch != NULL)
		return batch;

	for (int i = 0; i <= pipeline->jobs; i++)
		pthread_join(pipeline->threads[i], NULL);
	pthread_cond_destroy(&pipeline->changed);
	pthread_mutex_destroy(&pipeline->lock);
	free(pipeline);
	return NULL;
}
