"""The Sentinel docs kit, whose structure decides what it says."""
