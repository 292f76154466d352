# shellcheck shell=bash
generate --works 1 --shape csv >"$1/export"
generate --works 2 --shape csv27 >"$1/older"
printf 'Title\r\nID;Year;score_gpt;is_retracted;x\r\nw1;2020;0,5;VRAI;"a;""\nb"\r\n' >"$1/sheet"
printf 'id,title,labels_json\nW1,,"[{""model"":""m""}]"\n# TRUNCATED: cohort has 9 works;\n' >"$1/cut"
printf "work_id,routes.ca_aff,screen,screen.gpt.tier,genre_scores_codex\nW1,1.0,in,NA,\"{1,0}\"\n" >"$1/flat"
words_of src/client/load/csv_*.c
printf '"%s"\n' '# TRUNCATED: cohort has 9 works;'
