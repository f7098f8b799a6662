name: citecheck
description: Check the citations in a repository's documents, offline, and enforce Gate C.
branding:
  icon: link
  color: green

inputs:
  args:
    description: Paths and flags for `citecheck check`, separated by white space, such as `docs --strict`.
    default: ""
  since:
    description: Block only on local findings that are new since the merge base with this revision.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false # The job's later steps keep their own Python.

    # From the action's own checkout, so the ref in `uses:` decides the version.
    # -I keeps modules in the checked repository from standing in for venv or pip.
    - name: Install citecheck
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/citecheck"
        export PATH="$RUNNER_TEMP/citecheck/bin:$PATH"
        if [ "$RUNNER_OS" = Windows ]; then PATH="$(cygpath "$RUNNER_TEMP")/citecheck/Scripts:$PATH"; fi
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    # Inputs arrive through the environment, so that no value can become shell code.
    - name: Check citations
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        export PATH="$RUNNER_TEMP/citecheck/bin:$PATH"
        if [ "$RUNNER_OS" = Windows ]; then PATH="$(cygpath "$RUNNER_TEMP")/citecheck/Scripts:$PATH"; fi
        read -r -d '' -a words <<< "check $ARGS" || true
        if [ -n "$SINCE" ]; then words+=("--since=$SINCE"); fi
        annotations="$RUNNER_TEMP/citecheck-annotations.txt"
        : > "$annotations"
        status=0
        citecheck "${words[@]}" --color always --format github --output "$annotations" || status=$?
        cat "$annotations"
        if [ -n "$SARIF_FILE" ] && [ "$status" -le 1 ]; then
          citecheck "${words[@]}" --format sarif --output "$SARIF_FILE" > /dev/null || status=$?
        fi
        exit "$status"
