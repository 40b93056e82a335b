"""Another path to these names."""

from apicompat.report.code_scanning import with_files as with_files
