repos:
  - repo: local
    hooks:
      - id: apicompat-check
        name: apicompat check
        entry: .venv/bin/apicompat check --hook
        language: system
        always_run: true
        pass_filenames: false
      - id: lint
        name: ruff, mypy and import-linter
        entry: make lint
        language: system
        types: [python]
        pass_filenames: false
