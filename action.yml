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
    description: More arguments for `apicompat check`, separated by spaces.
    default: ""
  comment:
    description: "`true` to keep one comment on the pull request up to date. It needs the permission `pull-requests: write`."
    default: "false"
  token:
    description: The token with which to comment.
    default: ${{ github.token }}
  waive-label:
    description: A label that lets a pull request pass the release gate. Its goldens must match the code all the same.
    default: ""

runs:
  using: composite
  steps:
    - id: tool-python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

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
        COMMENT_TOKEN: ${{ inputs.comment == 'true' && inputs.token || '' }}
        COMMENT_KEY: ${{ inputs.working-directory }} ${{ inputs.args }}
        APICOMPAT_FALLBACK_PYTHON: python
      run: |
        tool="$RUNNER_TEMP/apicompat"
        "$TOOL_PYTHON" -m venv "$tool"
        bin="$tool/bin"
        [ -d "$bin" ] || bin="$tool/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

        read -r -a extra <<< "$ARGS"
        "$bin/python" -P -m apicompat.cli.action \
          ${PROJECT_PYTHON:+"--python=$PROJECT_PYTHON"} "${extra[@]}"
