#!/bin/bash
# The man pages, the JSON Schema and doc/reference/campaigns.md, held against what the program itself takes.
# shellcheck disable=SC2016 # backticks are Markdown here
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
# shellcheck source=tests/manual.sh
. "$VARSCOPE_SOURCE/tests/manual.sh"

SCHEMA=$VARSCOPE_SOURCE/data/campaign.schema.json
PAGES=$VARSCOPE_BUILD/doc/man

# Each map of a campaign file: its place in the schema, and a file with an unknown key in it.
MAPS='. {zzzzzz: 1, benchmarks: [a]}
.definitions.benchmark {benchmarks: [{zzzzzz: 1}]}
.definitions.metric {benchmarks: [a], metrics: {m: {zzzzzz: 1}}}
.definitions.runs {benchmarks: [a], runs: {zzzzzz: 1}}
.definitions.slurm {benchmarks: [a], systems: [{slurm: {zzzzzz: 1}}]}
.definitions.stability {benchmarks: [a], stability: {zzzzzz: 1}}
.definitions.variant {benchmarks: [{command: a, variant: {zzzzzz: 1}}]}
.definitions.system {benchmarks: [a], systems: [{zzzzzz: 1}]}'

# Likewise for each choice of words.
CHOICES='.properties.predicted_unstable {benchmarks: [a], predicted_unstable: zzzzzz}
.definitions.metric.properties.better {benchmarks: [a], metrics: {m: {pattern: (a), better: zzzzzz}}}
.definitions.stability.properties.measure {benchmarks: [a], stability: {measure: zzzzzz}}'

# The words that the program lists when it refuses this campaign file.
words_taken() {
    echo "$1" >probe.yaml
    ! campaign_loads probe.yaml || fail "this was taken: $1"
    sed -nE 's/.*(the keys here are|choose one of): //p' err | tr -d ' ' | tr , '\n' | sort -u | grep . || fail "$(cat err)"
}

# expect_same WHAT FILE FILE
expect_same() {
    diff <(sort -u "$2") <(sort -u "$3") || fail "$1: '<' is missing, and '>' is stale"
}

plain_page() {
    sed -E 's/\\f[BIR]|\\&//g; s/\\-/-/g' "$PAGES/$1"
}

test_the_schema_has_the_programs_keys_and_choices() {
    local place file
    expect_equal "$(jq '[.. | select(.additionalProperties? == false)] | length' "$SCHEMA")" "$(wc -l <<<"$MAPS")"
    while read -r place file; do
        words_taken "$file" >taken
        jq -r "$place | .enum // (.properties | keys) | .[]" "$SCHEMA" >listed
        expect_same "$place in $SCHEMA" taken listed
    done <<<"$MAPS"$'\n'"$CHOICES"
}

test_the_campaign_page_has_the_programs_keys_and_choices() {
    local file word
    while read -r _ file; do words_taken "$file"; done <<<"$MAPS"$'\n'"$CHOICES" >taken
    # Only what is set in bold counts, as most keys are plain words too.
    grep -oP '\\fB\K.*?(?=\\fR)' "$PAGES/varscope-campaign.5" >bold
    while read -r word; do
        grep -qw -- "$word" bold || fail "doc/reference/campaigns.md, and so varscope-campaign(5), lacks \`$word\`"
    done <taken
    awk -F '|' '/^\| Key / { keys = 1 } /^$/ { keys = 0 } keys { print $2 }' "$VARSCOPE_SOURCE"/doc/{reference/campaigns,guide/systems}.md |
        grep -oP '`\K[a-z_]+(?=`)' >listed
    ! grep -vxFf taken listed || fail "those keys are in the manual, but not in the program"
}

test_every_set_of_counters_is_listed() {
    (ls "$VARSCOPE_SOURCE/data/events" && echo none) >sets
    jq -r '.definitions.counter.examples[]' "$SCHEMA" >listed
    expect_same "the schema" sets listed
    grep '^| .counters' "$VARSCOPE_SOURCE/doc/reference/campaigns.md" | grep -oP '`\K[a-z0-9-]+(?=`)' | grep -vx counters >listed
    expect_same doc/reference/campaigns.md sets listed
    offers run --counters '' >listed
    expect_same completion sets listed
}

test_the_man_page_and_completion_have_what_help_has() {
    local command
    varscope --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' >commands
    while read -r command; do
        varscope "$command" --help | sed -nE "1,/^\$/s/^  varscope ($command( [a-z]+)?).*/\\1/p"
    done <commands >helped
    [ "$(wc -l <helped)" -gt "$(wc -l <commands)" ] || fail "no subjects were found"
    plain_page varscope.1 >page
    sed -nE 's/^\.SS "varscope (([a-z]+ )?[a-z-]+).*/\1/p' page >listed
    expect_same "varscope(1)" helped listed
    offers '' >listed
    expect_same completion commands listed

    while read -r command; do
        # shellcheck disable=SC2086 # one word or two
        varscope $command --help | sed -nE '/Options:$/,/^$/s/^  (-., )?(--[a-z-]+).*/\2/p' >flags
        (echo $'--help\n--store' && sed -nE "/^\\.SS \"varscope ${command}[ \"]/,/^\\.SS/{/^\\.TP/{n;s/^(-., )?(--[a-z-]+).*/\\2/p}}" page) >listed
        expect_same "$command in varscope(1)" flags listed
        # shellcheck disable=SC2086
        offers $command - >listed
        expect_same "completion of $command" flags listed
    done <helped
}

test_the_man_pages_format_without_warnings() {
    command -v man >/dev/null || skip "man is not installed"
    local page
    for page in varscope.1 varscope-campaign.5; do
        MANWIDTH=80 expect_status 0 man --warnings=all --local-file "$PAGES/$page"
        expect_equal "$(cat err)" ""
        expect_text out "SEE ALSO"
        ! grep -E '@[A-Za-z]+@|\]\(|\*\*|^ *\|' out || fail "that is left over in $page"
    done
}

# validate FILE...: prints those that the schema refuses.
validate() {
    /usr/bin/python3 - "$SCHEMA" "$@" <<'END'
import json, sys, jsonschema, yaml
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
for path in sys.argv[2:]:
    if not jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(open(path))):
        print(path)
END
}

test_a_validator_agrees_with_the_program() {
    /usr/bin/python3 -c 'import jsonschema, yaml' || skip "python3-jsonschema or python3-yaml is not installed"
    local number=10 text file
    for text in 'benchmarks: []' 'name: a' 'benchmarks: [{name: a}]' 'benchmarks: [{comand: a}]' \
        'benchmarks: [{command: a, shell: b}]' 'benchmarks: [[[a]]]' \
        'benchmarks: [a]'$'\n'{'runs: 0','runs: many','runs: {least: 1}','warmup: -1','timeout: soon','command: a','cpus: [one]'} \
        'benchmarks: [a]'$'\n'{'stability: {measure: cv}','env: [A]','metrics: {m: {unit: s}}','systems: [{host: a}]'}; do
        echo "$text" >"wrong$number.yaml"
        number=$((number + 1))
    done
    for text in 'runs: "1 000"' 'stability: 5 %' 'budget: auto' 'timeout: 1.5' 'expect_exit: 0, 1' 'env: [A=1]' 'x-a: [1]' \
        'until_decided: yes' 'metrics: {m: (a)}' $'parameters: {n: [1, 2]}\nruns: "{n}"'; do
        printf 'benchmarks: [a, no, [b, c]]\n%s\n' "$text" >"right$number.yaml"
        number=$((number + 1))
    done
    for file in wrong*; do ! campaign_loads "$file" || fail "varscope takes $(cat "$file")"; done
    for file in right*; do campaign_loads "$file" || fail "$(cat err)"; done
    write_yaml_examples
    expect_equal "$(validate wrong* right* campaign-*.yaml "$VARSCOPE_SOURCE"/data/{examples,calibration}/*.yaml)" "$(ls wrong*)"
}

run_tests
