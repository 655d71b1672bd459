"""Text with stand-ins in place of names."""
