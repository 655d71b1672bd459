"""Text with names in place of pronouns."""
