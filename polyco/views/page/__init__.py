"""The page on which a reader follows and checks a result."""
