"""Readers and writers. No stage of the pipeline knows a file format."""
