"""Organisations, places and things: further layers on the encoder, which run only for `--entities all`."""
