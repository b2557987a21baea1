# Shared by the tests of the manual, after tests/lib.sh.
# shellcheck shell=bash

DOCUMENTS=("$VARSCOPE_SOURCE"/README* "$VARSCOPE_SOURCE"/doc/*.md "$VARSCOPE_SOURCE"/doc/*/*.md)

# offers WORD...: the completions of the last word.
offers() {
    varscope --complete "$@" | tail -n +2 | cut -f 1
}

# Whether varscope takes this campaign file; its message is left in the file err. A file is checked before the store is
# opened, and this store never opens, so nothing runs.
campaign_loads() {
    varscope run "$1" --store /dev/null/unopenable >out 2>err </dev/null || true
    grep -q /dev/null/unopenable err
}

# Writes the manual's YAML examples to study-PAGE-N.yaml and campaign-PAGE-N.yaml, with a benchmark if one has none.
write_yaml_examples() {
    awk '/^```yaml/ { inside = 1; text = ""; next }
        inside && /^```/ {
            inside = 0
            page = FILENAME
            sub(/.*\//, "", page)
            kind = page ~ /^stud/ ? "study" : "campaign"
            if (kind == "campaign" && text !~ /(^|\n)benchmarks:/)
                text = text "benchmarks: [a, b]\n"
            printf "%s", text >(kind "-" page "-" FNR ".yaml")
        }
        inside { text = text $0 "\n" }' "${DOCUMENTS[@]}"
}
