# always_run, because a commit that only deletes a module gives a hook no file to run on.
# pre-commit has had these names for the stages since 3.2.0.
- id: apicompat-check
  name: apicompat check
  description: Fail if the public API and its goldens differ in what is being committed.
  entry: apicompat check --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: apicompat-update
  name: apicompat update
  description: Rewrite the goldens from the staged code, and fail until they are staged.
  entry: apicompat update --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: apicompat-minimums
  name: apicompat minimums
  description: Fail if the code uses something that a dependency's lowest allowed release lacks.
  entry: apicompat minimums
  language: python
  files: (\.py|pyproject\.toml|setup\.cfg|requirements.*\.(txt|in))$
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
