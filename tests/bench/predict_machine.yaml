# The real commands that predict_machine records: 24 of 2 to 25 ms, from the tools that building and testing need.
name: commands
runs: 500
budget: 3m
cwd: "scratch:"
env: {LC_ALL: C}
setup: |
  set -e
  test ! -e ready || exit 0
  awk 'BEGIN { srand(1); for (i = 0; i < 400000; i++) print int(rand() * 2000000) }' >long
  head -n 60000 long >medium
  head -n 20000 long >short
  head -n 6000 long >tiny
  sed 's/77/7/' short >edited
  gzip -c long >long.gz
  xz -c short >short.xz
  mkdir tree
  split -l 40 short tree/
  echo 'int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }' >f.c
  touch ready

benchmarks:
  - gzip -c short
  - gzip -d -c long.gz
  - xz -0 -c short
  - xz -d -c short.xz
  - sort --parallel=1 short
  - sort -n -u short
  - md5sum long
  - sha512sum long
  - base64 long
  - wc -w long
  - cut -c 2-4 long
  - od -x tiny
  - factor 1000000016000000063 10000000036999999769
  - {command: "grep -cE '(12|34)+5$' long", output: pipe}
  - sed -E 's/([0-9])([0-9])/\2\1/' tiny
  - {command: diff short edited, expect_exit: 1}
  - "awk '{ n[$1 % 1000]++ } END { print n[7] }' medium"
  - perl -e '$h{$_} = 1 for 1..25000'
  - perl -MPOSIX -MGetopt::Long -e 1
  - bash -c 'for ((i = 0; i < 4000; i++)); do :; done'
  - cc -O1 -S -o /dev/null f.c
  - ls -lR tree
  - {command: tar -cf - tree, output: pipe}
  - shell: tr 0-9 a-j <short | sort | uniq -c
