"""Text from any source: secrets, word lists and printing."""
