#!/bin/bash
# Bisects a repository of 20 commits, in which a C program of 100 ms becomes 4% slower.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

enter_scratch
trap leave_scratch EXIT
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.org
mkdir project && cd project && git init -q || exit 1

# write_program STEPS COMMIT
write_program() {
    cat >bench.c <<END
/* Commit $2 */
int main(void)
{
    unsigned long state = 1;
    for (long i = 0; i < $1; i++)
        state = (state ^ state >> 29) * 6364136223846793005 + 1;
    return state == 0;
}
END
}

build='cc -O2 -o bench bench.c'
write_program 50000000 0 && $build || exit 1
steps=$(varscope run --runs 10 --json ./bench | jq '5e6 / (.series[] | select(.metric == "time") | .min) | floor')
rm bench
for commit in $(seq 0 20); do
    write_program $((commit < 13 ? steps : steps * 104 / 100)) "$commit"
    git add bench.c && git commit -q -m "Commit $commit"
done

started=$SECONDS
varscope bisect HEAD~20 HEAD --build "$build" --json ./bench >../result.json
jq -r '"\(.outcome): \(.subject), ratio \(.ratio); \(.commits | map(select(.n > 0)) | length) builds, \(.campaigns[0].runs) runs"' ../result.json
target "bisect of 20 real commits: seconds" $((SECONDS - started)) '<=' 120
target "bisect of 20 real commits: the right one is named" "$(jq 'if .subject == "Commit 13" then 1 else 0 end' ../result.json)" '>=' 1
exit "$MISSED"
