"""The release gate: its baseline, versions, policy and accepted breaks."""
