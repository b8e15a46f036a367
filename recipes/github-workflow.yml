# Judges a problem repository on every push. Copy it to .github/workflows/judge.yml, and set the
# repository variables JUDGE_GIT_URL and JUDGE_GIT_REV to the judge's repository and a commit of it.
name: Judge

on: [push, pull_request]

permissions:
  contents: read

env:
  JUDGE_GIT_URL: ${{ vars.JUDGE_GIT_URL }}
  JUDGE_GIT_REV: ${{ vars.JUDGE_GIT_REV }}

jobs:
  judge:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      - id: binary
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/judge
          key: judge-binary-${{ env.JUDGE_GIT_REV }}
      - name: Install the judge
        if: steps.binary.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "${JUDGE_GIT_URL:?}" --rev "${JUDGE_GIT_REV:?}" judge
      - uses: actions/cache/save@v4
        if: steps.binary.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/judge
          key: ${{ steps.binary.outputs.cache-primary-key }}

      - id: builds
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/judge
          key: judge-builds-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: judge-builds-
      - run: judge run --strict --html report.html --junit report.xml
      - run: judge check
        if: ${{ !cancelled() }}
      # Saved apart, because actions/cache keeps nothing from a job that fails.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: ~/.cache/judge
          key: ${{ steps.builds.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
          overwrite: true
