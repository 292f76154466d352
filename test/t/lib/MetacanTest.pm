# What the TAP tests share. They run from the top of the project.
package MetacanTest;

use strict;
use warnings;

use Carp qw(croak);
use Exporter qw(import);
use IPC::Run ();
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(start_node generate_works run_loader load_works has_extension);

# start_node(NAME, store => 1, conf => 'lines', init => [options of Cluster::init],
#            install_path => 'another installation')
#
# Returns a running UTF8 node with the extension, and if asked the store, in database "postgres".
sub start_node
{
	my ($name, %options) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name, install_path => $options{install_path});

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ], @{ $options{init} // [] });
	$node->append_conf('postgresql.conf', $options{conf}) if $options{conf};
	$node->start;
	$node->safe_psql('postgres', 'CREATE EXTENSION metacan');
	$node->safe_psql('postgres', 'CALL metacan.setup()') if $options{store};
	return $node;
}

# generate_works(COUNT, more arguments of metacan-generate)
#
# Returns the path of a temporary JSON Lines file of synthetic works.
sub generate_works
{
	my ($count, @arguments) = @_;
	my $path = PostgreSQL::Test::Utils::tempdir() . '/works.jsonl';

	IPC::Run::run([ 'metacan-generate', '--works', $count, @arguments ], '>', $path)
	  or croak 'metacan-generate failed';
	return $path;
}

# run_loader(NODE, arguments of metacan-load); a reference to a string among them is its stdin.
#
# Returns the exit status (128 + N after signal N), stdout and stderr.
sub run_loader
{
	my ($node, @arguments) = @_;
	my ($stdin) = grep { ref } @arguments;
	my @command = ('metacan-load', '-d', $node->connstr('postgres'), grep { !ref } @arguments);
	my ($stdout, $stderr);

	IPC::Run::run(\@command, '<', $stdin // \'', '>', \$stdout, '2>', \$stderr);
	return ($? & 127 ? 128 + ($? & 127) : $? >> 8, $stdout, $stderr);
}

# Like run_loader, for a load that must succeed.
sub load_works
{
	my ($node, @arguments) = @_;
	my ($status, undef, $stderr) = run_loader($node, @arguments);

	croak "metacan-load exited with $status: $stderr" if $status != 0;
	return;
}

# Whether this installation has an optional extension, such as pg_cron.
sub has_extension
{
	my ($name) = @_;
	my ($sharedir) = run_command([ 'pg_config', '--sharedir' ]);

	return -e "$sharedir/extension/$name.control";
}

1;
