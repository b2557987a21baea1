dist_doc_DATA += doc/figures.md
