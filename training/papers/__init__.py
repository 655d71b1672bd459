"""The stages that train the parts of polyco.papers."""
