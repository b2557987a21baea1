dist_doc_DATA += doc/figures.md
dist_doc_DATA += doc/go.md
dist_doc_DATA += doc/running.md doc/store.md
dist_doc_DATA += doc/measuring.md
dist_doc_DATA += doc/prediction.md
dist_doc_DATA += doc/verdicts.md
dist_doc_DATA += doc/dashboard.md
dist_doc_DATA += doc/campaigns.md doc/formats.md
