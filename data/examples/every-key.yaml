# The keys for measuring commands on one machine. Only "benchmarks" is required. reference/campaigns.md in the manual
# has the details, and the keys for Go, git revisions and other machines.
name: every-key
predicted_unstable: measure                   # or skip, or more (runs), where the risk is above max_risk
max_risk: 50%
budget: 1m                                    # for the whole campaign; or none
stability: {measure: rciw_mj, threshold: 3%}  # or rciw_boot, or rmad
counters: [task-clock, page-faults]           # or default, none, or a bundled set
cpus: [0]                                     # pins every run
note: after the move to the new rack          # shown on the plots of its history
by: level                                     # compares each benchmark with itself at the first level
against_first: false                          # true, in place of "by": compares all with the first
margin: 2%                                    # of equivalence, in those comparisons
no_wait: false                                # true: do not wait for other campaigns
no_probes: false                              # true: do not probe the machine between runs
until_decided: false                          # true: stop when those comparisons are decided
lockstep: false                               # true: also run their sides at once, to cancel noise
seed: 7                                       # of the order within each round

# From here on, a key at the top level is the default for every benchmark.
runs: {min: 10, max: 30}                      # or an exact number
warmup: 2
timeout: 30s                                  # for one run
cwd: "scratch:"                               # a private, temporary folder; or a path from this file
env: {LC_ALL: C}

# Keys that start with "x-" or "." are ignored, so they can hold anchors.
x-reads-text: &reads-text
  setup: test -e text.txt || varscope-workload make-text 256 >text.txt
  stdin: scratch:text.txt

benchmarks:
  - sleep 0.01                                # a command alone is a benchmark

  - <<: *reads-text
    name: "{tool}-{level}"                    # YAML needs quotation marks before a brace
    command: "{tool} -{level} -c"
    parameters: {tool: [gzip, xz], level: [1, 3]}
    output: scratch:packed                    # or discard, or pipe
    prepare: rm -f packed                     # before each run, untimed
    conclude: "true"                          # after each run, untimed
    ready: "true"                             # tried after a setup until it succeeds
    cleanup: rm -f packed                     # after the last run

  - <<: *reads-text
    name: no-match
    variant: {of: search, with: {hits: none}}  # parameters for an entry that is written out
    command: [grep, -c, not in the text]      # a list of words needs no quoting
    expect_exit: 1

  - <<: *reads-text
    name: distinct-lines
    shell: echo "lines=$(sort -u | wc -l)"
    interpreter: sh -e                        # in place of /bin/sh
    runs: 10
    metrics:
      lines: {pattern: 'lines=(\d+)', unit: lines, better: higher, take: last}
