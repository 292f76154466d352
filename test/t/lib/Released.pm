# Servers that run a released build of metacan, and can change to this one.
package Released;

use strict;
use warnings;

use Carp qw(croak);
use Exporter qw(import);
use File::Basename qw(dirname);
use File::Spec;
use List::Util qw(first);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(why_no_release start_released_node install_build);

# The private installation of a release, or of this build if the version is "current".
sub installation
{
	my ($version) = @_;

	return dirname(first { -x "$_/metacan-load" } File::Spec->path) if $version eq 'current';
	return (run_command([ 'src/tools/server/install-release', '--find', $version ]))[0];
}

# why_no_release(VERSION) is the reason to skip tests of that release, or false if they can run.
sub why_no_release
{
	my ($version) = @_;

	return installation($version) ? '' : "metacan $version is built from git history, which is absent";
}

# start_released_node(NAME, VERSION, options of start_node)
sub start_released_node
{
	my ($name, $version, %options) = @_;
	my $link = PostgreSQL::Test::Utils::tempdir() . '/installation';

	symlink installation($version), $link or croak "could not create $link: $!";
	return start_node($name, %options, install_path => $link);
}

# install_build(NODE, VERSION or "current") restarts such a node on the same data under that build,
# as installing another package would.
sub install_build
{
	my ($node, $version) = @_;
	my $link = $node->install_path;

	$node->stop;
	unlink $link or croak "could not remove $link: $!";
	symlink installation($version), $link or croak "could not create $link: $!";
	$node->start;
	return;
}

1;
