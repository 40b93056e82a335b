name: apicompat
description: Fail if a Python library's public API differs from its goldens, or breaks its last release.

inputs:
  against:
    description: "A git ref, `latest-tag`, name==version or `latest-release`, for the release gate. Check out with `fetch-depth: 0`."
    default: ""
  release-version:
    description: The version being released, if the project's is dynamic.
    default: ""
  python:
    description: The interpreter that has the project's dependencies. By default the `python` key, else the project's environment, else the `python` on PATH.
    default: ""
  working-directory:
    description: The folder that holds pyproject.toml.
    default: .
  args:
    description: More arguments for `apicompat check`, separated by spaces or line breaks. Put quotes around one that has a space.
    default: ""
  no-import:
    description: "`true` to compare the committed goldens with those of `against`, and run none of the checkout's code. For a fork's pull request in a job that has secrets."
    default: "false"
  replay:
    description: "`true` to run the tests of `against` on the code too, and fail on a call that now raises."
    default: "false"
  pytest-args:
    description: With `replay`, more arguments for pytest, written as `args` are.
    default: ""
  minimums:
    description: "`true` to also fail if the code needs more than a dependency's lowest allowed release has. `only` does just that, with `args`, and needs no goldens."
    default: "false"
  comment:
    description: "`true` to keep one comment on the pull request up to date. It needs the permission `pull-requests: write`."
    default: "false"
  token:
    description: The token with which to comment, and to read labels in a merge queue.
    default: ${{ github.token }}
  waive-label:
    description: A label that lets a pull request pass the release gate. Its goldens must match the code all the same.
    default: ""
  cache:
    description: "`false` not to keep what was read from unchanged source files for the next run. The package is imported either way."
    default: "true"

runs:
  using: composite
  steps:
    - id: tool-python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    # Its entries are named for the content that they come from, so any earlier run's will do.
    - if: inputs.cache == 'true' && inputs.no-import == 'false' && !contains(inputs.args, '--no-import')
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/apicompat-cache/facts
        key: apicompat-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: |
          apicompat-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-
          apicompat-${{ runner.os }}-

    # Inputs arrive as variables, never as text spliced into the script.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TOOL_PYTHON: ${{ steps.tool-python.outputs.python-path }}
        AGAINST: ${{ inputs.against }}
        RELEASE_VERSION: ${{ inputs.release-version }}
        PROJECT_PYTHON: ${{ inputs.python }}
        ARGS: ${{ inputs.args }}
        WAIVE_LABEL: ${{ inputs.waive-label }}
        COMMENT: ${{ inputs.comment }}
        REPLAY: ${{ inputs.replay }}
        PYTEST_ARGS: ${{ inputs.pytest-args }}
        MINIMUMS: ${{ inputs.minimums }}
        NO_IMPORT: ${{ inputs.no-import }}
        ACTION_TOKEN: ${{ (inputs.comment == 'true' || inputs.waive-label) && inputs.token || '' }}
        FOLDER: ${{ inputs.working-directory }}
        MATRIX: ${{ toJSON(matrix) }}
        APICOMPAT_CACHE_DIR: ${{ runner.temp }}/apicompat-cache
        APICOMPAT_FALLBACK_PYTHON: python
        # Windows would otherwise start a git.exe that lies in the checkout.
        NoDefaultCurrentDirectoryInExePath: "1"
      run: |
        # -P keeps Python from importing a venv.py or a pip.py in the checkout. Where that is not
        # trusted, the job's PYTHONPATH must not lead there either.
        if [[ "$NO_IMPORT" != false || "$ARGS" == *--no-import* ]]; then
          PYTHONPATH=$("$TOOL_PYTHON" -I -c '
        import os, pathlib
        checkout = pathlib.Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        entries = [pathlib.Path(each).resolve() for each in os.getenv("PYTHONPATH", "").split(os.pathsep)]
        kept = [each for each in entries if not each.is_relative_to(checkout)]
        print(*kept, sep=os.pathsep, end="")')
        fi

        tool="$RUNNER_TEMP/apicompat"
        "$TOOL_PYTHON" -P -m venv "$tool"
        bin="$tool/bin"
        [ -d "$bin" ] || bin="$tool/Scripts"
        "$bin/python" -P -m pip install --quiet "$GITHUB_ACTION_PATH"
        "$bin/python" -P -m apicompat.cli.action
