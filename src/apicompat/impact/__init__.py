"""Which lines of callers' code a change of the API breaks. Their code is read, never run.

The way in is `survey.survey_callers`, which takes files and a `Library`. From there:

- `codebase` finds the files that can reach the library, and `index` links their syntax trees;
- `inference` says what each expression stands for, as one of the `meanings`, with the help of
  `flow` for variables and `declared_types` for annotations;
- `checks/` judges those that stand for something of the library's;
- `fixes` plans the edits that are certain, and `codemod` makes them.
"""
