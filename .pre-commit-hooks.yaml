# always_run, because a commit that only deletes a module gives a hook no file to run on.
- id: apicompat-check
  name: apicompat check
  description: Fail if the public API and its goldens differ.
  entry: apicompat check --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]

- id: apicompat-update
  name: apicompat update
  description: Rewrite the goldens, and fail if that changed them.
  entry: apicompat update --hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
