#include "client/common/interrupt.h"

#include <pthread.h>
#include <signal.h>

#include "client/common/report.h"

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

static pthread_t connection_thread;
static PGcancel *volatile cancel_request;
static const char *volatile interrupt_hint;

/* Everything called from here is safe in a signal handler, PQcancel included. */
static void
interrupt(int number)
{
	char unsent_because[256];

	/* The connection's thread must stand still, or it could send more after the cancellation. */
	if (!pthread_equal(pthread_self(), connection_thread))
	{
		pthread_kill(connection_thread, number);
		return;
	}

	/* If the server does not answer, the same signal again ends the program at once. */
	(void) signal(number, SIG_DFL);
	report_interruption(interrupt_hint);
	PQcancel(cancel_request, unsent_because, sizeof(unsent_because));

	/* A shell stops its script only if the program died of the signal. */
	(void) raise(number);
}

/* Install the handler, except for a signal that the caller had us ignore, as nohup does. */
void
cancel_on_interrupt(PGconn *server)
{
	struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_NODEFER | SA_RESTART};
	struct sigaction inherited;

	connection_thread = pthread_self();
	cancel_request = PQgetCancel(server);
	sigemptyset(&action.sa_mask);
	for (int i = 0; i < MC_LENGTHOF(signals); i++)
		if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);

	/*
	 * With this the server also notices, in the middle of a statement, that we were killed
	 * outright. Some platforms refuse the setting, and their servers notice at the statement's end.
	 */
	PQclear(PQexec(server, "SET client_connection_check_interval = '1s'"));
}

/* Replace the hint. */
void
set_interrupt_hint(const char *hint)
{
	interrupt_hint = hint;
}
