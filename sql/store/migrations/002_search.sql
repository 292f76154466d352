-- The indexes that serve matches() and a look-up by DOI.  Their expressions are those of the views.

CREATE INDEX works_title_words ON metacan_store.works USING gin (metacan.search_words(title));
CREATE INDEX works_keywords_words ON metacan_store.works USING gin (metacan.search_words(keywords));
CREATE INDEX works_authors_words ON metacan_store.works
    USING gin (metacan.search_words(metacan_internal.byline(authors)));

-- A hash index is a third of a B-tree's size, is built without comparing text, and refuses no length.
CREATE INDEX works_doi ON metacan_store.works USING hash (doi);
