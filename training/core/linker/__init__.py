"""Trains the linker on the states that it reaches, with the keys as its teacher."""
