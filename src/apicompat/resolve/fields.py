"""Another path to these names."""

from apicompat.resolve.callables import keys_of as keys_of
from apicompat.resolve.callables import keywords_of as keywords_of
from apicompat.resolve.callables import with_keywords_of as with_keywords_of
