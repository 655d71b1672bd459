"""The pretrained encoder of `accurate`: its files, its word pieces, and its layers on a CPU or another device."""
