# What the real 1.1 stored as it came is, after the upgrade, as this build would have stored it.
use strict;
use warnings;

use LoaderTest qw(save_file);
use Operations qw(new_database sql load);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

plan skip_all => why_no_release('1.1') if why_no_release('1.1');

my @files = (
	save_file('works.csv', <<~'CSV'),
		id,doi,lang,route_ca_aff,route_ca_fund,route_ca_venue,route_about_ca
		W1,https://doi.org/10.5555/ICE.1,EN,true,false,,false
		W2,10.5555/fog.2, fr ,true,false,true,false
		W3,No DOI,,false,true,,
		CSV
	save_file('retractions.csv', <<~'CSV'),
		work_id,nature,reason,retraction_date,openalex_flagged
		W1,Retraction,Error,2020-01-02,true
		W2,Correction,,,false
		CSV
	save_file('joined.csv', <<~'CSV'),
		id,year,nature,reason,openalex_flagged
		W7,2001,,,
		W8,2002,NA,NA,NA
		W9,2003,Retraction,NA,TRUE
		CSV
	save_file('others.jsonl', <<~'JSON'));
		{"id": "W2", "note_of_mine": "kept"}
		{"id": "W4", "route_ca_aff": true, "reason": "mine", "abstract": {"melts": [1], "Snow": [0, 2]}}
		{"id": "W5", "year": 2001, "abstract_inverted_index": {"b": [10], "a": [9]}}
		{"id": "W6", "abstract": "Text.", "authors": [{"display_name": "Kim Example"}, "Sam Sample"]}
		{"id": "W91", "year": 2001, "abstract": [{"fr": "Neige."}], "abstract_inverted_index": {"Snow.": [0]}}
		{"id": "W92", "year": 2001, "abstract": {"fr": "Neige."}, "abstract_inverted_index": {"Snow.": [0]}}
		{"id": "W93", "year": 2001, "abstract": {"Snow.": [0]}, "abstract_inverted_index": {"fr": "Neige."}}
		{"id": "W94", "year": 2001, "abstract": {}, "abstract_inverted_index": {"Snow.": [0]}}
		JSON
my $records = 'SELECT metacan.work_json(work_id), supplied FROM metacan_store.works ORDER BY work_id';

my $node = start_released_node('old', '1.1', store => 1);
load($node, @files);
sql($node, q{SELECT metacan.save_cohort('all', ARRAY(SELECT work_id FROM metacan.works))});
is(sql($node, q{SELECT doi, lang, route_ca_venue, retraction_nature FROM metacan.works WHERE work_id = 'W1'}),
	'https://doi.org/10.5555/ICE.1|EN||', '1.1 stores them as they came');

install_build($node, 'current');
sql($node, 'ALTER EXTENSION metacan UPDATE; CALL metacan.setup()');
is( sql($node, q{
		SELECT work_id, doi, lang, route_ca_venue, retraction_nature, retraction_openalex_flagged, abstract, authors
		FROM metacan.works ORDER BY work_id}), <<~'ROWS' =~ s/\n\z//rx, 'the upgrade mends them');
	W1|10.5555/ice.1|en|f|Retraction|t||
	W2|10.5555/fog.2|fr|t|Correction|f||
	W3|No DOI||f||||
	W4||||||Snow melts Snow|
	W5||||||a b|
	W6||||||Text.|Kim Example; Sam Sample
	W7|||||||
	W8|||||||
	W9||||Retraction|t||
	W91||||||Snow.|
	W92||||||Snow.|
	W93||||||Snow.|
	W94||||||Snow.|
	ROWS
is(sql($node, q{SELECT * FROM metacan.verify_cohort('all')}), '', 'a cohort of them still verifies');

my $fresh = new_database($node, 'fresh');
sql($fresh, 'CREATE EXTENSION metacan; CALL metacan.setup()');
load($fresh, @files);
is(sql($node, $records), sql($fresh, $records), 'and they are what a new load stores');

done_testing();
