"""Which docs count, and what each says."""
