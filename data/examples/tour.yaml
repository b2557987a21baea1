# A first campaign: seven commands whose run times have different shapes. It takes about a minute.
#
#   varscope run tour.yaml
#
# To measure your own commands, copy this file. Only "benchmarks" is required; every-key.yaml shows the rest.
name: tour
runs: {min: 100, max: 300} # between these, a benchmark stops once its median is known well enough
budget: 1m
stability: {threshold: 3%}

# Compare gzip-new with gzip-old. The change is smaller than most machines' noise, so the two also run in lockstep.
by: input
lockstep: true

# Commands run in the folder of this file, unless told otherwise. These run in a private, temporary one.
cwd: "scratch:"
env: {LC_ALL: C}

# Untimed, before a benchmark's first run. varscope-workload comes with varscope.
setup: test -e old.txt || { varscope-workload make-text 260 >new.txt && head -c 256K new.txt >old.txt; }

benchmarks:
  # Plain computing: one peak, with a tail to the right where something else got in the way.
  # A parameter makes one benchmark for each value. The new input is 1.6% longer.
  - name: gzip-{input}
    command: gzip -c {input}.txt
    parameters: {input: [old, new]}

  # "command" runs without a shell, so none is timed. Pipes and redirections need "shell".
  # These four processes share the cores, and the scheduler widens the peak.
  - name: word-count
    shell: tr ' ' '\n' <old.txt | sort | uniq -c | sort -rn

  # An interpreter that fills a hash table: allocation, page faults, and a new hash seed in every run.
  - name: perl-hash
    command: [perl, -e, '$seen{$_} = 1 for 1 .. 60_000']

  # Waits for the disk, which answers when it likes: often a long tail.
  - name: write-and-sync
    command: dd if=old.txt of=copy.txt bs=16k oflag=dsync status=none

  # A hash table that is built again when its random seed turns out unlucky: the worst runs take
  # several times as long as the typical one.
  - name: cuckoo-table
    command: varscope-workload cuckoo-table 600000

  # A script that looks every 15 ms whether its job is done. The time comes in steps: several modes, and a
  # mean that describes none of them.
  - name: polling
    shell: varscope-workload cycle-search 1000 & while kill -0 $! 2>/dev/null; do sleep 0.015; done
