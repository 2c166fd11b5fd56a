"""The fact model, and the merge of evidence into it."""
