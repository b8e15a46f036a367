#!/bin/bash
# Writes FOLDER/report.html: 50 solutions by 1,000 cases, with markup in every name and output.
set -euo pipefail
mkdir -p "${1:?usage: large_report.sh FOLDER}"/{testdata,solutions}
cd "$1"

markup='<img src=x onerror=alert(1)><b>'
# Each solution stops at its required verdict, which keeps this to a few hundred runs.
printf '[expect]\n"*" = "WA"\n' >problem.toml
for number in {1..1000}; do
    echo "$number" | tee "testdata/$number$markup.in" >"testdata/$number$markup.ans"
done
for number in {1..49}; do
    echo "read n; ((n > $number % 8)) && echo '</script>$markup' || echo \$n" \
        >"solutions/$number$markup.sh"
done
echo "echo '</script>$markup' >&2; exit 1" >"solutions/surprise$markup.sh"
judge run --html report.html >judge.log || (($? == 1))
