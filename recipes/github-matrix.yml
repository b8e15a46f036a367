# Judges a large problem repository on four runners. Copy it to .github/workflows/judge.yml, and
# set the repository variables JUDGE_GIT_URL and JUDGE_GIT_REV to the judge's repository and a
# commit of it.
name: Judge

on: [push, pull_request]

permissions:
  contents: read

env:
  JUDGE_GIT_URL: ${{ vars.JUDGE_GIT_URL }}
  JUDGE_GIT_REV: ${{ vars.JUDGE_GIT_REV }}

jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/judge
          key: judge-binary-${{ env.JUDGE_GIT_REV }}
      - if: steps.binary.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "${JUDGE_GIT_URL:?}" --rev "${JUDGE_GIT_REV:?}" judge

  shard:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/judge
          key: judge-binary-${{ env.JUDGE_GIT_REV }}
          fail-on-cache-miss: true
      - uses: actions/cache@v4
        with:
          path: ~/.cache/judge
          key: judge-shard-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: judge-shard-${{ matrix.shard }}-
      # Annotations, the summary and the failure for a surprise all come once, from the merge.
      - run: |
          unset GITHUB_ACTIONS
          judge run --strict --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/judge
          key: judge-binary-${{ env.JUDGE_GIT_REV }}
          fail-on-cache-miss: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: judge merge shard-*.json --html report.html --junit report.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
          overwrite: true
