dist_doc_DATA += doc/figures.md
dist_doc_DATA += doc/go.md
