"""Another path to these names."""

from apicompat.rules.pair import DETAIL_CHANGED as DETAIL_CHANGED
