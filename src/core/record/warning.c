#include "core/record/warning.h"

const McWarning mc_warnings[MC_WARNINGS] = {
	[MC_WARN_ONLY_ID] = {"no key or column but \"id\" is known",
						 "If the file is about something else, metacan.delete_works() removes the "
						 "empty works that it added."},
	[MC_WARN_ROUNDED] = {"the scores have been rounded, as jsonlite and pandas do by default",
						 "Load the original download, or write the file again with digits = I(17) "
						 "in jsonlite or double_precision=15 in pandas."},
	[MC_WARN_NA_TITLE] = {"a title \"NA\" is kept as text, though R may have meant a missing one",
						  "Write the file with na = \"\" to tell the two apart."},
	[MC_WARN_LAST_LINE] = {"the last row has no line break, so the file may have been cut off",
						   "A CSV export has no end marker; a JSON export shows whether it is "
						   "whole."},
	[MC_WARN_BESIDE_RESULTS] = {"an envelope has keys other than \"meta\" and \"results\", which "
								"are not stored",
								"To keep such a key, put it in each record."},
	[MC_WARN_UNREAD] =
		{"a value whose shape is not understood is kept under a key that ends in \"_unread\"",
		 "What was stored under its own key stays.  \"Values\" in the manual has the shapes that are read."},
	[MC_WARN_SPOILT] =
		{"some texts are a spreadsheet's error, a shortened cell or a printed object, and so replace no stored text",
		 "Load the original download, which has the values themselves."},
	[MC_WARN_NO_DOI] = {"some texts under \"doi\" are no DOI, and so replace no stored one",
						"Leave it empty for a work that has none."},
	[MC_WARN_PART_OF_BLOB] =
		{"some keys of a prediction came without its scores, and are kept only as "
		 "unknown keys",
		 "A prediction needs \"prediction_json\", or all 34 keys of the blob."},
};
