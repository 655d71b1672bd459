"""Records and tables: JSON Lines, CSV, Parquet and data frames."""
