"""Another path to these names."""

from apicompat.resolve.unverified import unexplained_paths as unexplained_paths
