"""An object's identity, as a key."""

from collections.abc import Callable

# Like `id`, which raises an audit event, and so is several times slower in the probe.
address: Callable[[object], int] = object.__hash__
