# The calibration suite: short workloads of many kinds, from which varscope learns what run-time
# distributions look like on a machine. A benchmark whose tool is not installed fails, and is left out.
# The source of varscope-workload is in workloads/.
name: calibration
runs: 500
warmup: 2
timeout: 30s
cwd: "scratch:"
env: {LC_ALL: C}

x-kernel: &kernel
  name: "{kernel}"
  command: varscope-workload {kernel}

x-tool: &tool
  setup: |
    set -e
    test ! -e ready || exit 0
    varscope-workload make-text 20 >small.txt
    varscope-workload make-text 128 >text.txt
    varscope-workload make-text 1024 >large.txt
    varscope-workload make-table 6000 >table.csv
    sed 's/^ta /to /' text.txt >edited.txt
    gzip -c text.txt >text.gz || true
    xz -c text.txt >text.xz || true
    for folder in a b c d; do mkdir -p tree/$folder; split -l 50 text.txt tree/$folder/; done
    touch ready

benchmarks:
  # Arithmetic and branches
  - <<: *kernel
    parameters:
      kernel: [integer-mix, euclid, matrix-multiply, mandelbrot, trigonometry, format-numbers, recursion,
               predictable-branches, random-branches, library-sort, sieve, common-subsequence]

  # Randomised algorithms, with a new seed in each run
  - <<: *kernel
    parameters:
      kernel: [seeded-hash-table, quickselect, random-queens, cycle-search, random-coverage, cuckoo-table]

  # Caches, memory, the allocator and page faults
  - <<: *kernel
    parameters:
      kernel: [chase-near, chase-middle, chase-far, copy-blocks, transpose, scatter, allocator-churn,
               search-tree, small-pages, huge-pages, map-and-unmap]

  # Files and system calls
  - <<: *kernel
    parameters:
      kernel: [large-writes, small-writes, random-reads, mapped-writes, sync-once, synced-appends,
               create-and-delete, stat-calls, read-proc, kernel-random]

  # Threads and locks
  - <<: *kernel
    parameters:
      kernel: [parallel-pair, many-threads, thread-churn, contended-mutex, false-sharing, condition-handoff,
               barrier-rounds, yielding]

  # Processes, pipes, signals and timers
  - <<: *kernel
    parameters:
      kernel: [fork-and-wait, spawn-together, copy-on-write, pipe-stream, pipe-trickle, socket-ping-pong,
               self-signals, one-sleep, short-sleeps, periodic-timer, polled-child]

  # Interpreters
  - name: sh-loop
    shell: i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done
  - name: sh-subshells
    shell: for i in 1 2 3 4 5 6 7 8 9 10 11 12; do x=$(echo $i); done
  - name: bash-strings
    command: [bash, -c, 'for ((i = 0; i < 500; i++)); do s+=$i; t=${s: -8}; done']
  - name: awk-arithmetic
    command: [awk, 'BEGIN { for (i = 1; i < 50000; i++) s += sqrt(i); print s }']
  - <<: *tool
    name: awk-word-count
    command: [awk, '{ for (i = 1; i <= NF; i++) n[$i]++ } END { for (w in n) print w, n[w] }', small.txt]
  - <<: *tool
    name: sed-substitute
    command: [sed, -E, 's/([a-z]+) ([a-z]+)/\2 \1/', small.txt]
  - name: perl-hash
    command: [perl, -e, '$h{$_} = 1 for 1 .. 8000; print scalar(keys %h)']
  - <<: *tool
    name: perl-regex
    command: [perl, -ne, '$n++ while /\b(\w\w)\w*\s+\1/g', small.txt]
  - name: perl-start
    command: perl -Mstrict -Mwarnings -e 1

  # Ordinary tools
  - {<<: *tool, name: gzip-fast, command: gzip -1 -c text.txt}
  - {<<: *tool, name: gunzip, command: gzip -d -c text.gz}
  - {<<: *tool, name: xz, command: xz -1 -T1 -c small.txt}
  - {<<: *tool, name: unxz, command: xz -d -c text.xz}
  - {<<: *tool, name: sort-lines, command: sort text.txt}
  - {<<: *tool, name: sort-numbers, command: 'sort -t, -k2,2n table.csv'}
  - {<<: *tool, name: grep, command: "grep -cE 'te(na|so)+ ' large.txt", output: pipe}
  - {<<: *tool, name: sha256sum, command: sha256sum large.txt}
  - {<<: *tool, name: wc, command: wc text.txt}
  - {<<: *tool, name: diff, command: diff text.txt edited.txt, expect_exit: 1}
  - {<<: *tool, name: tar, command: tar -cf - tree, output: pipe}
  - {<<: *tool, name: find, command: find tree -type f -size +1}
  - {<<: *tool, name: cp, command: cp large.txt copy.txt}
  - {<<: *tool, name: pipeline, shell: "tr ' ' '\\n' <small.txt | sort | uniq -c | sort -rn"}
  - {name: "true", command: "true"}
