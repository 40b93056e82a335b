"""The library in both versions. Nothing here knows of syntax."""
