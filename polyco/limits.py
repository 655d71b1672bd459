"""Sizes past which polyco refuses or degrades. docs/scale.md lists them for users."""

# Three times "War and Peace".
MAX_DOCUMENT_CHARACTERS = 10_000_000
# A line or a cell. JSON may take six characters for each one of a text, and a record has other fields.
MAX_LINE_CHARACTERS = 8 * MAX_DOCUMENT_CHARACTERS
# Longer runs of text are cut into pieces of this size, so that no input can stall the parser.
MAX_SENTENCE_TOKENS = 200
# Large enough to amortise NumPy calls, small enough to keep a worker's memory low.
BATCH_CHARACTERS = 150_000
BATCH_TOKENS = 40_000
# A Word file, book, mail or PDF is held in memory whole, with its pictures.
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 256 << 20
