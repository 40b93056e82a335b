"""Another path to these names."""

from apicompat.resolve.binding import are_similar as are_similar
from apicompat.resolve.binding import kept_parameters as kept_parameters
from apicompat.resolve.binding import renamed_parameters as renamed_parameters
