"""Getting an `Api` from any side: goldens, live code, a git ref, a wheel or a release."""
