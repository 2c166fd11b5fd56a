"""The catalog, the roster, models and briefings."""
