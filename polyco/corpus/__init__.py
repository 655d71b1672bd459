"""Tagging many documents: shards, executors and resumable output."""
