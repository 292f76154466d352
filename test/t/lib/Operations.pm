# What the tests of docs/operations.md share: a store with something of everything in it, ways to
# compare two databases, and the page's own commands.
package Operations;

use strict;
use warnings;

use Carp qw(croak);
use Exporter qw(import);
use IPC::Run ();
use MetacanTest qw(generate_works);
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(new_database sql try_as run_in output_of restore_errors load hybrid_policy fill_store
  code_audit audit_digests digest_query view_digests schema_of documented run_documented);

# A database is [NODE, NAME]; a node alone means its database "postgres".
sub database
{
	my ($database) = @_;
	return ref $database eq 'ARRAY' ? @{$database} : ($database, 'postgres');
}

# new_database(NODE, NAME [, TEMPLATE [, OWNER]]) replaces any database of that name, and returns it.
sub new_database
{
	my ($node, $name, $template, $owner) = @_;

	$template //= 'template0';
	$owner //= 'DEFAULT';
	sql($node, "DROP DATABASE IF EXISTS $name; CREATE DATABASE $name TEMPLATE $template OWNER $owner");
	return [ $node, $name ];
}

# sql(DATABASE, STATEMENTS) returns their output, and dies on an error.
sub sql
{
	my ($database, $statements) = @_;
	my ($node, $name) = database($database);

	return $node->safe_psql($name, $statements);
}

# try_as(DATABASE, ROLE, STATEMENTS) logs in as the role, or with undef as the superuser, and runs
# the statements up to the first error.  Returns their output, then their messages with SQLSTATEs.
sub try_as
{
	my ($database, $role, $statements) = @_;
	my ($node, $name) = database($database);
	my (undef, $stdout, $stderr) = $node->psql($name, $statements,
		extra_params => [ '--set=VERBOSITY=verbose', defined $role ? "--username=$role" : () ]);

	return "$stdout\n$stderr" =~ s/^LOCATION:.*\n?//mgrx =~ s/^psql:<stdin>:\d+:[ ]//mgrx =~ s/\A\n|\n\z//grx;
}

# run_in(DATABASE, COMMAND...) runs a client program of the node's installation; returns its exit
# status, stdout and stderr.  A reference to a string among the arguments is its stdin.
sub run_in
{
	my ($database, @command) = @_;
	my ($node, $name) = database($database);
	my ($stdin) = grep { ref } @command;
	my ($stdout, $stderr);

	local @ENV{qw(PGHOST PGPORT PGDATABASE)} = ($node->host, $node->port, $name);
	$command[0] = $node->installed_command($command[0]) if $command[0] ne 'bash';
	IPC::Run::run([ grep { !ref } @command ], '<', $stdin // \'', '>', \$stdout, '2>', \$stderr);
	return ($?, $stdout, $stderr);
}

# Like run_in, for a command that must succeed; returns its stdout.
sub output_of
{
	my ($database, @command) = @_;
	my ($status, $stdout, $stderr) = run_in($database, @command);

	croak "$command[0] failed: $stderr" if $status != 0;
	return $stdout;
}

# restore_errors(DATABASE, DUMP) restores a plain dump, and returns every message that it causes.
sub restore_errors
{
	my ($database, $dump) = @_;
	return (run_in($database, qw(psql -X -q), \$dump))[2];
}

# load(DATABASE, arguments of metacan-load)
sub load
{
	my ($database, @arguments) = @_;
	return output_of($database, 'metacan-load', @arguments);
}

# code_audit(DATABASE, ROLE, AUDIT, HOW MANY) records verdicts on the head of the role's queue.
sub code_audit
{
	my ($database, $role, $audit, $count) = @_;

	return sql(
		$database, qq{
		SET ROLE $role;
		SELECT metacan.record_verdict(audit, work_id,
		                              CASE WHEN queue_position % 3 = 0 THEN 'yes' ELSE 'no' END)
		FROM (SELECT * FROM metacan.audit_queue WHERE audit = '$audit'
		      ORDER BY queue_position LIMIT $count) AS next});
}

# hybrid_policy(MODEL_VERSION) is the policy that the generator's works follow, under that name.
sub hybrid_policy
{
	my ($release) = @_;

	return qq({"model_version": "$release", "rule": "hybrid",
	           "codex": {"metaresearch": 0.18908706, "insufficient_payload": 0.29892388,
	                     "about_ca_system": 0.13782568, "about_ca_topic": 0.50292736}});
}

# fill_store(DATABASE, WORKS) fills a store that has been set up: two releases, of which the
# current one has a registered policy, a rejected record, a coded audit, and a role at each level.
sub fill_store
{
	my ($database, $works) = @_;
	my $owner = sql($database,
		q{SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'metacan_store'});
	my $policy = hybrid_policy('synthetic-v4');

	# Under this seed, even the first ten works have a consensus category.
	my $registered = slurp_file(generate_works($works, qw(--gaps --seed 26 --model-version synthetic-v4)));

	$registered .= qq({"id": "W2", "labels": [{"model": "synthetic", "categories": ["sts"]}]}\n);
	$registered .= qq({"id": "W1", "year": "unknown"}\n);
	load($database, '--no-refresh', '--skip-bad', 'test/data/works', '-', \$registered);
	sql(
		$database, q{
		SELECT format('CREATE ROLE %I LOGIN', name) FROM unnest('{analyst, etl, ada, bo}'::text[]) AS name
		WHERE to_regrole(name) IS NULL \gexec});
	sql(
		$database, qq{
		SET ROLE $owner;
		CALL metacan.grant_access('analyst', 'reader');
		CALL metacan.grant_access('etl', 'loader');
		CALL metacan.grant_access('ada', 'coder');
		CALL metacan.grant_access('bo', 'coder');
		SELECT metacan.register_release('$policy');
		CALL metacan.use_release('synthetic-v4');
		SELECT metacan.draw_audit('pilot', 'about_ca_topic', 4, 2026)});
	code_audit($database, 'ada', 'pilot', 6);
	code_audit($database, 'bo', 'pilot', 3);
	sql(
		$database, qq{
		SET ROLE $owner;
		SELECT metacan.adjudicate('pilot', min(work_id), 'unresolved') FROM metacan.audit_history;
		CALL metacan.refresh()});
	return;
}

# audit_digests() is a query for the tables of audits that no view shows whole.
sub audit_digests
{
	return join ';', map { digest_query("metacan_store.$_") } qw(audits audit_reserve audit_agreements audit_assignments);
}

# digest_query(RELATION [, COLUMNS]) is a query for the count and a digest of the rows.
sub digest_query
{
	my ($relation, $columns) = @_;

	$columns //= '*';

	# Where kappa's standard error is 0, releases up to 1.1 gave it an interval of no width, and their digests have that.
	$columns =~ s/\b(kappa_low|kappa_high)\b/CASE WHEN kappa_se = 0 THEN kappa ELSE $1 END/gx;
	return qq{SELECT count(*) || ' ' || md5(coalesce(string_agg(r::text, '' ORDER BY r::text COLLATE "C"), ''))
	          FROM (SELECT $columns FROM $relation) AS r};
}

# view_digests(DATABASE, views to leave out) digests each view in schemas metacan and public.
sub view_digests
{
	my ($database, @except) = @_;
	my %digests = map { $_ => 1 } split /\n/x,
	  sql($database,
		q{SELECT schemaname || '.' || viewname FROM pg_views WHERE schemaname IN ('metacan', 'public')});

	delete @digests{ map { "metacan.$_" } @except };
	@digests{ sort keys %digests } = split /\n/x,
	  sql($database, join ';', map { digest_query($_) } sort keys %digests);
	return \%digests;
}

# schema_of(DATABASE, options of pg_dump) has the definition of each object, by name and kind.
sub schema_of
{
	my ($database, @options) = @_;
	my $dump = output_of($database, 'pg_dump', '--schema-only', @options);
	my (undef, @parts) = split /^--[ ]Name:[ ](.*);[ ]Owner:.*$/mx, $dump =~ s/^\\(un)?restrict.*//mgrx;
	my %schema;

	while (my ($name, $definition) = splice @parts, 0, 2)
	{
		$schema{$name} .= $definition =~ s/^(--.*|SET[ ]default_table.*)?\n//mgrx;
	}
	return \%schema;
}

# documented(HEADING [, OTHER PAGE]) returns the code blocks under a heading of the page, as [LANGUAGE, TEXT].
sub documented
{
	my ($heading, $page) = @_;

	$page //= 'docs/operations.md';
	my ($section) = slurp_file($page) =~ /^\#+[ ]\Q$heading\E\n(.*?)(?=^\#\#|\z)/msx
	  or croak "$page has no heading \"$heading\"";
	my @blocks;

	push @blocks, [ $1, $2 ] while $section =~ /^```(\w+)\n(.*?)^```/msgx;
	return @blocks;
}

# run_documented(DATABASE, BLOCK, HOST => NODE, ...) returns what a block prints, and dies on an
# error.  Each host that the block names must be given a node to stand for it.
sub run_documented
{
	my ($database, $block, %hosts) = @_;
	my ($language, $text) = @{$block};
	my $node_for = sub { $hosts{ $_[0] } or croak "no node stands for host $_[0]" };

	$text =~ s/host=(\w+)/$node_for->($1)->connstr/egx;
	$text =~ s/host[ ]'(\w+)'/sprintf "host '%s', port '%d'", map { $_->host, $_->port } $node_for->($1)/egx;
	return sql($database, $text) if $language eq 'sql';

	my ($status, $stdout, $stderr) = run_in($database, 'bash', '-e', '-o', 'pipefail', '-c', $text);
	croak "$text exited with $status: $stderr" if $status != 0 || $stderr ne '';
	return $stdout;
}

1;
