"""Who said what: direct, partial and reported statements, as a table."""
