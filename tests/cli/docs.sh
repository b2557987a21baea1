#!/bin/bash
# The examples and links of the README and the manual.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
# shellcheck source=tests/manual.sh
. "$VARSCOPE_SOURCE/tests/manual.sh"

test_yaml_examples_load() {
    local file
    need_go
    write_yaml_examples
    touch input.txt
    printf 'module example.org/parse\ngo 1.18\n' >go.mod
    printf 'package parse\nimport "testing"\nfunc BenchmarkParse(b *testing.B) {}\n' >parse_test.go
    for file in campaign-*.yaml; do
        campaign_loads "$file" || fail "$(cat err)"
    done
    for file in study-*.yaml; do
        # With no data it cannot start, but a mistake in the file would be named first, with its line.
        varscope study "$(sed -n 's/^study: *//p' "$file")" "$file" --estimate >out 2>&1 || true
        ! grep -E "$file:[0-9]|subjects" out || fail "$file does not load"
    done
}

# Prints FILE:LINE and the words after "varscope", for each command line in code. Quoted words and comments are left out,
# and so are a screen's title, which has two spaces, and the first line of a model file.
command_lines() {
    awk 'function emit(code) {
            gsub(/\047[^\047]*\047| # .*/, "", code)
            while (match(code, /(^ *|[$|;&] |build\/|ssh [^"]*"?)varscope [^ ][^|;&">]*/)) {
                words = substr(code, RSTART, RLENGTH)
                code = substr(code, RSTART + RLENGTH)
                words = substr(words, index(words, "varscope ") + 9)
                if (words !~ /^[a-z]+ model$/)
                    print FILENAME ":" FNR, words
            }
        }
        /^```/ { fenced = !fenced; next }
        fenced || /^    / { emit($0); next }
        { count = split($0, parts, "`"); for (i = 2; i <= count; i += 2) emit(parts[i]) }' "${DOCUMENTS[@]}" | tr -d '[]'
}

test_command_lines_name_real_commands_and_flags() {
    local place words command word
    local -A flags
    offers '' >commands
    command_lines >lines
    [ "$(wc -l <lines)" -gt 50 ] || fail "too few command lines were found"
    while read -r place words; do
        read -ra words <<<"$words"
        command=
        if [[ ${words[0]-} =~ ^[a-z][a-z-]*$ ]]; then
            command=${words[0]}
            grep -qx "$command" commands || fail "$place: there is no command $command"
        fi
        if [[ $command =~ ^(train|study)$ && ${words[1]-} =~ ^[a-z][a-z-]*$ ]]; then
            command+=" ${words[1]}"
            # shellcheck disable=SC2086 # two words
            expect_equal "$(offers $command)" "${words[1]}"
        fi
        # shellcheck disable=SC2086
        [ -n "${flags[.$command]-}" ] || flags[.$command]=$(offers $command - | tr '\n' ' ')
        for word in "${words[@]}"; do
            [[ $word != --?* || " --complete --manual ${flags[.$command]}" == *" ${word%%=*} "* ]] ||
                fail "$place: varscope $command has no flag $word"
        done
    done <lines
}

# A page's anchors, as GitHub makes them from its headings.
anchors() {
    sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"
}

test_links_resolve() {
    local page link file count=0
    for page in "${DOCUMENTS[@]}"; do
        while read -r link; do
            count=$((count + 1))
            file=${page%/*}/${link%%#*}
            [[ $link != \#* ]] || file=$page
            [ -e "$file" ] || echo "$page: there is no $link"
            [[ $link != *\#* ]] || grep -qxF "${link#*#}" <(anchors "$file") || echo "$page: there is no heading for $link"
        done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
    done >broken
    expect_equal "$(cat broken)" ""
    [ "$count" -gt 20 ] || fail "too few links were found"
}

# The tour is shortened: ten runs, a hundredth of the input, Go benchmarks of ten iterations, a suite of six trivial
# commands, and a quick doctor. The report stands in for the dashboard, and this machine for the one called lab.
shorten_tour() {
    mkdir -p bin build/varscope-data/calibration
    ln -s "$VARSCOPE_BUILD"/varscope{,-runner,-workload} build/
    ln -s "$VARSCOPE_SOURCE"/data/{events,goscan,models} build/varscope-data/
    echo '{runs: 20, benchmarks: [{command: "true {n}", parameters: {n: [1, 2, 3, 4, 5, 6]}}]}' \
        >build/varscope-data/calibration/suite.yaml
    cat >bin/varscope <<'END'
#!/bin/bash
case $* in
'') set -- report ;;
doctor) set -- "$@" --quick ;;
'run '*./...*) set -- "${@/100ms/10x}" --runs 10 ;;
'run '*) set -- "$@" --runs 10 ;;
esac
exec "$VARSCOPE_BUILD/varscope" "$@"
END
    cat >bin/ssh <<'END'
#!/bin/sh
while [ "$1" != lab ]; do shift; done
shift
exec sh -c "$*"
END
    chmod +x bin/*
    export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
    export VARSCOPE_BUILD=$SCRATCH/build PATH=$SCRATCH/bin:$PATH
    # shellcheck disable=SC2016 # Markdown
    sed -n '/^```sh/,/^```/{/^```/!p}' "$VARSCOPE_SOURCE/doc/guide/tour.md" |
        sed 's/^seq 200000/seq 2000/; s/ -count 10/ -vet off -benchtime 10x&/' >tour.sh
}

test_the_tour_runs() {
    need_go
    unset GOFLAGS GOPATH GOMODCACHE GOWORK GOOS GOARCH CGO_ENABLED
    shorten_tour
    write_yaml_examples
    mv campaign-tour.md-*.yaml levels.yaml
    printf 'module example.org/tour\ngo 1.18\n' >go.mod
    printf 'package tour\nimport "testing"\nfunc BenchmarkName(b *testing.B) { for i := 0; i < b.N; i++ { b.Name() } }\n' >tour_test.go
    bash -ex tour.sh >out 2>&1 || fail "$(tail -n 20 out)"
    expect_text out "xz-1, in levels"
    expect_text out "holds predictions, not measurements"
    expect_status 0 varscope status --json
    expect_json out '[.campaigns[] | select(.state == "done").name] | contains(["packers", "calibration", "levels", "both"])'
    expect_json out '.campaigns | any(.name == "nightly")'
}

run_tests
