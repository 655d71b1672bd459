"""Every published figure: python -m training.benchmark."""
